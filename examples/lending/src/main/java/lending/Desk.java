package lending;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** Lends books, and takes them back. */
public final class Desk {
    private static final int LOAN_DAYS = 21;
    private static final int MOST_LOANS = 10;

    private final List<Loan> loans = new ArrayList<>();
    private final Fines fines;

    public Desk(Fines fines) {
        this.fines = fines;
    }

    public Loan lend(Book book, Member member, LocalDate today) {
        if (!book.isLendable() || copiesOut(book) > book.copies()) {
            throw new IllegalStateException("No copy of " + book + " can be lent");
        }
        if (loansOf(member).size() >= MOST_LOANS) {
            throw new IllegalStateException("Too many loans");
        }
        Loan loan = new Loan(book, member, today.plusDays(LOAN_DAYS), 0);
        loans.add(loan);
        return loan;
    }

    public void takeBack(Loan loan, LocalDate today) {
        loans.remove(loan);
        loan.member().charge(fines.centsFor(loan, today));
    }

    public List<Loan> loansOf(Member member) {
        return loans.stream().filter(loan -> loan.member() == member).toList();
    }

    private long copiesOut(Book book) {
        return loans.stream().filter(loan -> loan.book().equals(book)).count();
    }
}
