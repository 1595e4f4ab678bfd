# ruff: noqa: RUF001
import pytest

from bugcast.history.fix_features import words
from bugcast.history.messages import Claim, claim_of, reads_as_real_fix

SUBJECTS = {
    Claim.DECLARED_FIX: [
        "fix: import of empty CSV files crashes",
        "fix(comments): the post is not deleted",
        "fix: comments for deleted posts are still shown",
        "fix: retry uploads on a flaky network",
        "fix: tests for discharged patients are listed",
        "fix: build of the index skips the last page",
        "fix: warnings on overdue loans are sent twice",
        "fix: search ignores the typo tolerance",
        "fix: typo in the query causes empty totals",
        "fix: update the rate from 0.5 to 0.7",
        "🐛 fix: totals",
        ":bug: Totals",
        "🚑️ Totals",
        "✨ fix(cart): totals",
        "fix：金额",
        "fix（购物车）：金额",
        "fix : totals",
        "fix (cart): totals",
        "[SHOP-1] fix: totals",
        "[cart]bugfix: totals",
        "bugfix totals",
        "[Fix-#12][api] Totals",
        "[type: bug] Totals",
        "[bugfix&improve] Totals",
        "【修复】新增商品失败",
        "fix: 测试报告导出为空",
    ],
    Claim.FIX_IN_OTHER_LANGUAGE: [
        "修复购物车金额错误",
        "解决结账时金额不对的问题",
        "修復購物車金額",
        "修复文档上传失败",
        "修复测试环境下金额错误",
        "修复没有添加新数据的问题",
        "添加商品时报错",
        "新增优惠券，修复金额计算",
        "修复空指针，补充单元测试",
        "カートの不具合を修正",
        "合計の計算を修正",
        "商品を追加できないバグに対応",
        "장바구니 합계 오류 수정",
        "결제가 안 되는 현상 수정",
        "Fehler im Warenkorb behoben",
        "Korrigiere die Summe",
        "Corrige le total du panier",
        "Correction du total",
        "Corrige el error del carrito",
        "Se corrigió el total",
        "Arreglado el total",
        "Corrigido erro no carrinho",
        "Correção do total",
        "Исправлена ошибка в корзине",
        "SHOP-1 Починил расчёт суммы",
        "Фикс суммы",
    ],
    Claim.OTHER_WORK: [
        "fix(deps): update dependency com.example:money to v2",
        "fix: upgrade com.example:money from 1.2 to 1.3",
        "[Snyk] Fix for 2 vulnerabilities",
        "Bump money from 1.2 to 1.3",
        "fix: failing tests",
        "fix: fix cart typos in names",
        "fix: checkstyle errors (#3)",
        "[fix][test] Slow start",
        "[Bug] Fix CartTest",
        "🐛 test: totals",
        "Fix CartTest (#4)",
        "✨ Coupons",
        "[Feature-12][api] Null totals",
        "optimize: totals",
        "feat：修复工具",
        "修复错别字",
        "fix: 修正拼写错误",
        "修复单元测试",
        "修复编译错误",
        "新增修复工具",
        "Cart增加优惠券",
        "[cart] 优化金额计算",
        "誤字を修正",
        "テストを修正",
        "ビルドエラーの修正",
        "不具合の報告画面を追加",
        "오타 수정",
        "테스트 오류 수정",
        "버그 신고 기능 추가",
        "Tippfehler korrigiert",
        "Tests repariert",
        "Fehlerbehandlung hinzugefügt",
        "Corrige une faute de frappe",
        "Correction des tests",
        "Ajout de la correction du total",
        "Corrige las pruebas del carrito",
        "Corrige errores de compilación",
        "Añade un arreglo de precios",
        "Corrige erro de digitação",
        "Corrige os testes",
        "Исправлена опечатка",
        "Исправил тесты",
        "Починил сборку",
        "Добавлено исправление адреса",
    ],
    Claim.NOTHING: [
        "Fix import of empty CSV files",
        "Retry uploads on a flaky network",
        "Fix typo that crashes the till",
        "[Improvement] Totals may throw NPE",
        "prefix: totals",
        "fixture: totals",
        "Bug 12: Totals",
        "[Bug 12] Totals",
        "Error correction for barcodes",
        "Cart::fix is slow",
        "修改默认金额",
        "修改错误提示",
        "使用固定金额",
        "기본 금액 수정",
        "디버그 로그 정리",
        "Bessere Fehlermeldung",
        "Un total correcto",
        "Фиксированная скидка на багаж",
    ],
}


@pytest.mark.parametrize("claim", Claim)
def test_what_a_subject_says(claim):
    misread = {subject: claim_of(subject) for subject in SUBJECTS[claim] if claim_of(subject) is not claim}
    assert misread == {}


@pytest.mark.parametrize(
    ("subject", "says_fix"),
    [
        ("Use a fixed rate", False),
        ("Fixed-size buffers", False),
        ("Switch to newFixedThreadPool", False),
        ("Support FIX 4.4", False),
        ("Remise fixe", False),
        ("Rename the prefix of the fixture", False),
        ("Fixed size of the buffer", True),
        ("SHOP-1 fixed length check", True),
        ("Cart: fixed length check", True),
        ("Fix FixedRate", True),
    ],
)
def test_words_that_only_look_like_fix(subject, says_fix):
    assert ("fix" in words(subject)) == says_fix


def test_a_fix_without_an_issue_must_name_a_fault_or_a_pull_request():
    assert reads_as_real_fix("[cart] Fix rounding (#15)")
    assert reads_as_real_fix("fix IllegalStateException at the till")
    assert not reads_as_real_fix("Fix my last commit")
    assert not reads_as_real_fix("Round the total (#15)")
