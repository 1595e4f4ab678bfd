"""Score bugcast's ranking by method on the check set, with an outside judge. docs/results.md has the protocol."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

CHECK_SET = {
    "netty/netty": (2017, 2021),
    "FasterXML/jackson-databind": (2017, 2021),
    "jhy/jsoup": (2017, 2021),
    "apache/tomcat": (2017, 2021),
    "apache/dubbo": (2019, 2022),
}


def python(*arguments: object) -> str:
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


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
            judge = arguments.judge, arguments.clones / name, f"{year}-01-01"
            past = arguments.scratch / f"{name.partition('/')[2]}-{year}"
            if not past.exists():
                python(*judge, "--export", past)
            ranked = python("-m", "bugcast", "rank", past, "--by", "method", "--format", "json", *arguments.options)
            items = json.loads(ranked)["items"]
            longest = sorted(items, key=lambda item: (-item["loc"], item["path"], item["start_line"]))
            found = {}
            for label, order in (("longest method first", longest), ("bugcast", items)):
                ranking = past.with_suffix(".json")
                ranking.write_text(json.dumps({"items": order}))
                for line in python(*judge, "--ranking", ranking).splitlines()[1:]:
                    rule, in_5, in_20 = line.replace("RANKING", label).rsplit(maxsplit=2)
                    found[rule] = float(in_5), float(in_20)
            for rule, pair in found.items():
                shares[rule].append(pair)
            print(f"{past.name:24} bugcast {found['bugcast']}  bugspots {found['bugspots formula']}", flush=True)
    for rule, pairs in shares.items():
        print(f"{rule:36}", *(f"{fmean(column):.3f}" for column in zip(*pairs, strict=True)))


if __name__ == "__main__":
    main()
