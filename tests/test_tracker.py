# ruff: noqa: RUF001
import pytest

from bugcast.history.tracker import mentioned_keys, read_bug_keys
from bugcast.support.errors import BugcastError


def bug_keys(tmp_path, export):
    (tmp_path / "bugs.csv").write_bytes(export if isinstance(export, bytes) else export.encode())
    return read_bug_keys(tmp_path / "bugs.csv")


@pytest.mark.parametrize(
    "export",
    [
        'Summary,Issue key,Issue id,Issue Type\n"A, on\nsave",AA-1,100,Bug\nWish,AA-2,101,Story\nLeak,AA-3,102,Bug\n',
        "\ufeffsep=;\r\nKEY;Type\r\naa-1;bug\r\n\r\n;\r\nAA-2;Task\r\nAA-3;Defect\r\n",
        "Our bugs\n\nSummary\tIssue Key \nx\t AA-1\ny\tAA-3\n",
        "AA-1\n\nAA-3",
        "Summary,Issue key,Issue Type\n金额错误，无法结账,AA-1,Bug\n愿望,AA-2,Story\n＂合計＂，誤り；再現,AA-3,Bug\n",
        "概要,问题关键字,问题ID,问题类型\n金额，错误,AA-1,100,故障\n愿望,AA-2,101,任务\n泄漏,AA-3,102,缺陷\n",
        "課題タイプ,課題キー,課題ID,要約\nバグ,AA-1,100,a\nタスク,AA-2,101,b\nバグ,AA-3,102,c\n",
        "Type de ticket;Clé de ticket;ID de ticket\nBug;AA-1;100\nTâche;AA-2;101\nBug;AA-3;102\n",
        "Tipo de Incidencia,Clave de incidencia\nError,AA-1\nTarea,AA-2\nError,AA-3\n",
        "Key，Type\nAA-1，Bug\nAA-2，Debugging\nAA-3，Sub-bug\nAA-4，Not a bug\n",
        "Issue key,Issue Type,Labels\nAA-1,Bug,\nAA-2,Story,bug\nAA-3,Bug,ui\n",
        "Issue key,Labels\nAA-1,bug-bash\nAA-3,ui\n",
        "Key,Type\nAA-1,\uff22\uff55\uff47\nAA-3,Bug\n",
    ],
)
def test_tracker_exports_as_people_save_them(tmp_path, export):
    assert bug_keys(tmp_path, export) == {"AA-1", "AA-3"}


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        (b"Summary,Status\nx,Done\n", "no column"),
        (b"", "no column"),
        (b"Key,Type\nAA-1,Story\n", "type Bug"),
        (b"IID,Type,Labels\n1,Issue,feature\n", "label such as 'bug'"),
        (b"#,Ticket\n1,AA-7\n", "no column"),
        ("#,トラッカー\n1,バグ\n".encode("cp932"), "UTF-8"),
        (b"Title\tURL\na\thttps://example.com/s/cart/issues/1\nb\thttps://example.com/s/till/issues/2\n", "s/till"),
        (b"Key\nAA-1\nwhat\n", "line 3"),
        ("Key\nAA-1\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_export_names_the_cause(tmp_path, export, cause):
    with pytest.raises(BugcastError, match=cause):
        bug_keys(tmp_path, export)


ISSUES = "https://example.com/shop/cart/issues"
NUMBERED_EXPORTS = {
    "GitLab work items": 'ID,IID,Title,Type,Labels\n901,1,a,Issue,"ui,type::bug"\n902,2,b,Issue,debug\n'
    '903,3,c,Incident.,bug\n904,4,d,Issue,"not a bug,error-handling"\n905,5,e,Issue,\n',
    "GitLab issues": f"Title,Issue ID,URL,Labels\na,1,{ISSUES}/1,bug\n"
    f'b,2,{ISSUES}/2,feature\nc,3,{ISSUES}/3,"Bug,ui"\n',
    "GitLab, already filtered": "Title,Issue ID,Labels\na,1,broken\nc,3,broken\n",
    "GitHub project": f"Title\tURL\tAssignees\tStatus\tLabels\na\t{ISSUES}/1\t\tDone\tkind/bug, issue, ui\n"
    f"b\t{ISSUES}/2\t\tDone\tenhancement\ndraft\t\t\tTodo\tbug\nc\t{ISSUES}/3\t\tDone\t🐛 bug\n",
    "GitHub with types": f"Title\tURL\tType\tLabels\na\t{ISSUES}/1\tBug\t\n"
    f"b\t{ISSUES}/2\tTask\t\nc\t{ISSUES}/3\t\tbug\n",
    "Redmine": "#,Project,Tracker,Subject,Type\n1,Shop,Bug,a,UI\n2,Shop,Feature,b,UI\n3,Shop,Defect,c,\n",
    "Redmine in French": "#;Tracker;Priorité\n1;Anomalie;Élevée\n2;Evolution;Basse\n3;Anomalie;Basse\n".encode(
        "latin-1"
    ),
    "Redmine in Japanese": "\ufeff#,トラッカー,題名\n1,バグ,合計，誤り\n2,機能,b\n3,バグ,c\n",
}


@pytest.mark.parametrize("tracker", NUMBERED_EXPORTS)
def test_exports_that_number_their_issues(tmp_path, tracker):
    assert bug_keys(tmp_path, NUMBERED_EXPORTS[tracker]) == {"1", "3"}


@pytest.mark.parametrize("message", ["修复#12金额错误", "＃１２を修正", "refs #12", "example.com/shop/-/work_items/12"])
def test_a_mention_needs_no_spaces_around_it(message):
    assert mentioned_keys(message) == {"12"}
