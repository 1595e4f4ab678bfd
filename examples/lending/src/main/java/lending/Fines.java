package lending;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Set;

/** What a late return costs. */
public final class Fines {
    private static final int CENTS_PER_DAY = 20;
    private static final int MOST_CENTS = 1000;

    private final Set<LocalDate> holidays;

    public Fines(Set<LocalDate> holidays) {
        this.holidays = holidays;
    }

    public int centsFor(Loan loan, LocalDate returned) {
        int cents = 0;
        for (LocalDate day = loan.due(); day.isBefore(returned); day = day.plusDays(1)) {
            if (day.getDayOfWeek() != DayOfWeek.SUNDAY) {
                cents += loan.member().isChild() ? CENTS_PER_DAY / 2 : CENTS_PER_DAY;
            }
        }
        return cents;
    }

    public String format(int cents) {
        return String.format("%d.%02d", cents / 100, cents % 100);
    }
}
