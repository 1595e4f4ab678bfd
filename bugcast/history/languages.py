"""The usual words for a fix and for a chore in languages other than English, which the fix finder has not learned."""
# ruff: noqa: RUF001

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

_Kind = Literal["fix", "chore", "tooling", "other_work"]


@dataclass(frozen=True)
class _Language:
    """Regular expressions, each searched for in one clause of a subject, in lower case."""

    fix: str  # This says that a bug was mended.
    chore: str  # This is a typo, a unit test or the like, which is never what a product is about.
    tooling: str  # Beside a word for a fix, this is most likely the project's own tests, build or documentation.
    other_work: str  # This is the clause's main verb, and it tells of a feature or of tidying.


_CHINESE = _Language(
    # 修改 and 解决 only mean "change" and "settle", so they need a word for what was wrong.
    fix=r"修复|修復|修正|纠正|糾正|修补|报错|報錯|空指针|空指針|死锁|内存泄[漏露]|越界|崩溃|崩潰"
    r"|(?:解决|解決|修改|处理).*(?:问题|問題|缺陷|(?:错误|錯誤|异常|異常|失败|失敗)(?![码碼信提日处處]))"
    r"|(?:问题|問題|缺陷|错误|异常)(?:修改|解决|解決)"
    r"|[\u4e00-\u9fff] ?(?:bug|fix)(?![a-z])|(?<![a-z])(?:bug|fix) ?[\u4e00-\u9fff]",
    chore=r"错别字|錯別字|拼写(?!检查)|拼寫(?!檢查)|笔误|单元测试|單元測試|单测|编译(?:错误|失败|报错|问题|警告|不通过)"
    r"|代码(?:格式|风格|规范)|(?:合并|代码)冲突",
    tooling=r"(?:测试|測試)(?!环境|環境|连接|连通|报告)|注释|註釋|编译|編譯|(?:文档|文檔|构建|打包)(?:错误|失败|问题)?$",
    other_work=r"^(?!fix|bug)[a-z-]* ?(?:新增|添加|增加|支持|实现|實現|优化|優化|重构|重構|升级|升級)"
    r"(?!.*(?:时|時|问题|問題|bug|修复$|修復$))",
)
_JAPANESE = _Language(
    fix=r"修正|不具合|バグ|障害対応|直した|直す$|(?:問題|エラー|例外).*(?:解消|解決|に対応|に対処)",
    chore=r"誤字|脱字|タイポ|誤記|スペルミス|単体テスト|ユニットテスト|(?:コンパイル|ビルド)エラー",
    tooling=r"テスト(?!環境)|ビルド|(?:コメント|ドキュメント|インデント|フォーマット|警告|文言)[をの]?修正|レビュー指摘",
    other_work=r"(?:追加|実装|リファクタリング|リファクタ|更新)(?:する|した|しました)?$",
)
_KOREAN = _Language(
    # 수정 only means "change", so it needs a word for what was wrong.
    fix=r"(?<!디)버그|핫픽스|고침|고쳤|바로잡"
    r"|(?:오류|에러(?! ?(?:메시지|코드))|문제|결함|현상|이슈|잘못|누락|않|안 ?되).*(?:수정|해결)",
    chore=r"오타|오탈자|맞춤법|단위 ?테스트|테스트 ?코드|(?:컴파일|빌드) ?(?:오류|에러)",
    tooling=r"테스트(?! ?환경)|빌드|주석|문서 ?(?:오류 ?)?수정",
    other_work=r"(?:추가|구현|리팩토링|리팩터링)(?:함|했음)?$",
)
_GERMAN = _Language(
    fix=r"\b(?:behoben|behebe|beheben|behebt|(?:fehler)?behebung|korrigier(?:e|en|t)|(?:fehler)?korrektur(?:en)?"
    r"|gefixt|reparier(?:e|en|t))\b|(?:fehler|absturz|problem)\b.*\b(?:beseitigt|gelöst)",
    chore=r"tippfehler|schreibfehler|rechtschreib(?:ung|fehler)|kompilier(?:ungs)?fehler",
    tooling=r"\btestf[äae]|\bdoku(?:mentation)?\b|\b(?:kommentare?|formatierung|warnungen) korrigiert",
    other_work=r"\b(?:hinzugefügt|hinzufügen|implementiert|umbenannt|aufgeräumt|aktualisiert)$",
)
_FRENCH = _Language(
    # "Correction" is English too, so it needs a French word after it.
    fix=r"\b(?:corrig(?:e|er|ée?s?)|correctifs?|répar(?:e|er|é|ation)|résout|résolue?)\b"
    r"|\bcorrections? (?:d[eu]s?\b|d['’]|bug|bogue|erreur|anomalie|sur\b|dans\b)"
    r"|\brésolution d.*(?:bug|bogue|problème|erreur|anomalie)",
    chore=r"\bcoquilles?\b|\bfautes? de frappe|\borthographe|\btests? unitaires?|\berreurs? de compilation",
    tooling=r"\b(?:la|de) compilation|\bcommentaires?$|\bmise en forme$",
    other_work=r"^(?:ajout(?:e|er|é)?|implémente|renomme|nettoyage|mise à jour)\b",
)
_SPANISH = _Language(
    fix=r"\b(?:corrig(?:e|en|i[oó]|iendo)|corrijo|correg(?:ir|í|id[oa]s?)|correcci[oó]n(?:es)?"
    r"|arregl(?:a|ar|ad[oa]s?|ando|é|ó)|solucion(?:a|ar|ad[oa]s?|ó)|repar(?:a|ar|ad[oa]s?))\b"
    r"|^arreglos?\b|\b(?:resuelve|resuelt[oa]|soluci[oó]n)\b.*\b(?:error|fallo|bug|problema)",
    chore=r"\berratas\b|\b(?:una|la|corrige|corregida) errata\b|ortograf[ií]a|ortogr[aá]fic|tipogr[aá]fic"
    r"|\bpruebas? unitarias?|\berror(?:es)? de compilaci[oó]n",
    tooling=r"\bpruebas\b|\bcompilaci[oó]n|\bdocumentaci[oó]n|\bcomentarios?$",
    other_work=r"^(?:se )?(?:a[ñn]ad(?:e|ir|id[oa]s?)|agreg(?:a|ar|ad[oa]s?|o|ó)|implementa|refactoriza|actualiza)\b",
)
_PORTUGUESE = _Language(
    fix=r"\b(?:corrig(?:e|i|ir|id[oa]s?|indo)|corre[cç](?:[aã]o|[oõ]es)|consert(?:a|o|ar|ad[oa]|ando)"
    r"|arrum(?:a|ad[oa]|ando))\b|\bresolv(?:e|id[oa]|endo)\b.*\b(?:erro|falha|problema)\b",
    chore=r"\bdigita[cç][aã]o|\btestes? unit[aá]rios?|\berros? de compila[cç][aã]o",
    tooling=r"\btestes?\b|\bcompila[cç][aã]o|\bdocumenta[cç][aã]o|\bcomentários?$",
    other_work=r"^(?:adicion(?:a|ar|ad[oa]s?|ando)|refatora(?:ndo|ção)?|atualiza(?:ndo|ção)?)\b",
)
_RUSSIAN = _Language(
    fix=r"\b(?:исправ(?:[ил]|ь)|почин|(?:по|за)?фикш|пофикс|(?:баг|хот)?фикс(?:ы|а|ов|ит)?\b)"
    r"|\b(?:устран|поправ|правк).*(?:ошибк|баг|падени|утечк|проблем)",
    chore=r"опечат|орфограф|юнит-?тест|ошибк\w* (?:компиляции|сборки)",
    tooling=r"\bтест(?:[ыае]|ов|ах)?\b|\bсборк[аиу]$|компиляци|документаци|(?:комментари[ийя]|форматировани[ея])$",
    other_work=r"^(?:добав|реализ|рефактор|переимен|обновл[её]н[аоы]?\b|обновил)",
)
_LATIN_SCRIPT = (_GERMAN, _FRENCH, _SPANISH, _PORTUGUESE)
_OTHER_SCRIPTS = (_CHINESE, _JAPANESE, _KOREAN, _RUSSIAN)

# Every language borrows these from English.
_BORROWED_TOOLING = re.compile(
    r"(?<![a-z])(?:typos?|tests?|build|ci|checkstyle|javadoc|readme|documentation)(?![a-z(])"
)
_END_OF_CLAUSE = re.compile(r"[,;。]|\.(?: |$)|\(#\d+\)|以及|并且")


def tells_of_fix(text: str) -> bool:
    """Tell whether some clause says that a bug was mended."""
    return any(_has_word("fix", clause) and not _is_other_work(clause) for clause in _clauses(text))


def tells_of_other_work(text: str) -> bool:
    """Tell whether some clause tells of a feature or a chore, and none of a fix."""
    return any(_is_other_work(clause) for clause in _clauses(text)) and not tells_of_fix(text)


def names_only_chore(text: str) -> bool:
    """Tell whether some clause names a typo, a unit test or the like, and none tells of a fix."""
    return any(_has_word("chore", clause) for clause in _clauses(text)) and not tells_of_fix(text)


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _END_OF_CLAUSE.split(text.lower())]


def _is_other_work(clause: str) -> bool:
    if _has_word("chore", clause) or _has_word("other_work", clause):
        return True
    names_tooling = _has_word("tooling", clause) or bool(_BORROWED_TOOLING.search(clause))
    return names_tooling and _has_word("fix", clause)


def _has_word(kind: _Kind, clause: str) -> bool:
    return bool(_joined_pattern(kind, latin_only=clause.isascii()).search(clause))


@cache
def _joined_pattern(kind: _Kind, latin_only: bool) -> re.Pattern[str]:
    """Join one field of the languages. It is compiled on first use, as most runs judge no new commit."""
    languages = _LATIN_SCRIPT if latin_only else _LATIN_SCRIPT + _OTHER_SCRIPTS
    return re.compile("|".join(getattr(language, kind) for language in languages))
