package lending;

import java.time.LocalDate;

/** One copy of a book, out with one member. */
public record Loan(Book book, Member member, LocalDate due, int renewals) {
    public boolean isOverdue(LocalDate today) {
        return today.isAfter(due);
    }

    public Loan renewed(int days) {
        return new Loan(book, member, due.plusDays(days), renewals + 1);
    }
}
