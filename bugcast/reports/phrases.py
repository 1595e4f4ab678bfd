"""The phrases about a ranking that its table and its page share."""

from bugcast.results.ranking import GroupRanking, Ranking
from bugcast.support.text import count


def basis(ranking: Ranking | GroupRanking) -> str:
    if not (ranking.commits and ranking.commit):
        return "from code shape alone"
    return f"from {count(ranking.commits, 'commit')} up to {ranking.commit[:7]}"


def silenced(ranking: Ranking | GroupRanking) -> list[str]:
    return [f"Silenced by a comment: {count(len(ranking.silenced), 'method')}."] if ranking.silenced else []


def left_out(ranking: Ranking | GroupRanking) -> list[str]:
    return [f"Left out: {ranking.left_out_summary()}."] if ranking.left_out else []
