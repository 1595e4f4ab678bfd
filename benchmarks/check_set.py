"""Score bugcast's ranking by method on the check set, with an outside judge. docs/model-card.md has the protocol."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

CHECK_SET = {
    "netty/netty": (2017, 2021),
    "FasterXML/jackson-databind": (2017, 2021),
    "jhy/jsoup": (2017, 2021),
    "apache/tomcat": (2017, 2021),
    "apache/dubbo": (2019, 2022),
}


def python(*arguments: object) -> str:
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def judged(
    paths: argparse.Namespace, name: str, year: int, for_rank: Sequence[object], for_judge: Sequence[object] = ()
) -> dict[str, tuple[float, float]]:
    """The shares of bugcast and of each simple rule, for one repository on 1 January."""
    judge, past = (paths.judge, paths.clones / name, f"{year}-01-01"), paths.scratch / f"{Path(name).name}-{year}"
    if not past.exists():
        python(*judge, "--export", past)
    items = json.loads(python("-m", "bugcast", "rank", past, "--by", "method", "--format", "json", *for_rank))["items"]
    longest = sorted(items, key=lambda item: (-item["loc"], item["path"], item["start_line"]))
    found, ranking = {}, past.with_suffix(".json")
    for label, order in (("longest method first", longest), ("bugcast", items)):
        ranking.write_text(json.dumps({"items": order}))
        for line in python(*judge, "--ranking", ranking, *for_judge).splitlines()[1:]:
            rule, in_5, in_20 = line.replace("RANKING", label).rsplit(maxsplit=2)
            found[rule] = float(in_5), float(in_20)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge", type=Path, help="the script that exports a past checkout and scores a ranking")
    parser.add_argument("clones", type=Path, help="holds <owner>/<name> for each repository")
    parser.add_argument("scratch", type=Path, help="for the past checkouts")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed to `bugcast rank`")
    arguments = parser.parse_args()
    shares = defaultdict(list)
    for name, years in CHECK_SET.items():
        for year in years:
            found = judged(arguments, name, year, arguments.options)
            for rule, pair in found.items():
                shares[rule].append(pair)
            print(f"{name} {year}: bugcast {found['bugcast']}, bugspots {found['bugspots formula']}", flush=True)
    for rule, pairs in shares.items():
        # Student's t for nine degrees of freedom.
        columns = (
            f"{fmean(each):.3f} +- {2.26 * stdev(each) / len(each) ** 0.5:.3f}" for each in zip(*pairs, strict=True)
        )
        print(f"{rule:36}", *columns, sep="  ")


if __name__ == "__main__":
    main()
