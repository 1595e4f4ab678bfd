"""Score bugcast's ranking by method on the check set: five repositories that the model never trained on.

This prints the README's accuracy figures. judges/README.md describes the method.
"""

import argparse
import json
import math
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

JUDGE = Path(__file__).parent / "judges/yardstick.py"
# Each repository is ranked as it stood on 1 January of these years.
CHECK_SET = {
    "netty/netty": (2017, 2021),
    "FasterXML/jackson-databind": (2017, 2021),
    "jhy/jsoup": (2017, 2021),
    "apache/tomcat": (2017, 2021),
    "apache/dubbo": (2019, 2022),
}
# Student's t for a 95% interval around the mean of those ten rankings.
STUDENTS_T = 2.26

# The share of the later fixes that lay in the first 5% of a ranking's lines, and in the first 20%.
Shares = tuple[float, float]


def run_python(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def judged(
    paths: argparse.Namespace, name: str, year: int, for_rank: Sequence[object], for_judge: Sequence[object] = ()
) -> dict[str, Shares]:
    """Return the shares of bugcast and of each simple rule, for one repository on 1 January of a year.

    `paths` names the folders `clones` and `scratch`. `for_rank` and `for_judge` are further command-line options.
    """
    judge_command = (JUDGE, paths.clones / name, f"{year}-01-01")
    checkout = paths.scratch / f"{Path(name).name}-{year}"
    if not checkout.exists():
        run_python(*judge_command, "--export", checkout)
    report = run_python("-m", "bugcast", "rank", checkout, "--by", "method", "--format", "json", *for_rank)
    methods = json.loads(report)["items"]
    longest_first = sorted(methods, key=lambda method: (-method["loc"], method["path"], method["start_line"]))

    shares_by_rule = {}
    ranking_file = checkout.with_suffix(".json")
    for label, ranking in (("longest method first", longest_first), ("bugcast", methods)):
        ranking_file.write_text(json.dumps({"items": ranking}))
        _heading, *lines = run_python(*judge_command, "--ranking", ranking_file, *for_judge).splitlines()
        for line in lines:
            rule, in_5, in_20 = line.replace("RANKING", label).rsplit(maxsplit=2)
            shares_by_rule[rule] = (float(in_5), float(in_20))
    return shares_by_rule


def mean_with_interval(values: Sequence[float]) -> str:
    margin = STUDENTS_T * stdev(values) / math.sqrt(len(values))
    return f"{fmean(values):.3f} +- {margin:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds <owner>/<name> for each repository")
    parser.add_argument("scratch", type=Path, help="for the past checkouts")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed to `bugcast rank`")
    arguments = parser.parse_args()
    missing = [name for name in CHECK_SET if not (arguments.clones / name).is_dir()]
    if missing:
        parser.error(f"clone these from GitHub into {arguments.clones}/<owner>/<name> first: {', '.join(missing)}")

    all_shares = defaultdict(list)
    for name, years in CHECK_SET.items():
        for year in years:
            shares = judged(arguments, name, year, arguments.options)
            for rule in shares:
                all_shares[rule].append(shares[rule])
            print(f"{name} {year}: bugcast {shares['bugcast']}, bugspots {shares['bugspots formula']}", flush=True)

    print(f"{'mean share of the later fixes':36}  {'in 5%':14}  in 20%")
    for rule, results in all_shares.items():
        shares_in_5, shares_in_20 = zip(*results, strict=True)
        print(f"{rule:36}  {mean_with_interval(shares_in_5)}  {mean_with_interval(shares_in_20)}")


if __name__ == "__main__":
    main()
