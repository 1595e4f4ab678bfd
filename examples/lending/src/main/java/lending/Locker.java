package lending;

import java.util.ArrayList;
import java.util.List;

/** Hands out books after hours. */
public final class Locker {
    private final List<Book> handedOut = new ArrayList<>();

    public void lend(Book wanted) {
        if (!wanted.isLendable() || copiesOut(wanted) > wanted.copies()) {
            throw new IllegalStateException("No copy of " + wanted + " can be lent");
        }
        handedOut.add(wanted);
    }

    private long copiesOut(Book book) {
        return handedOut.stream().filter(book::equals).count();
    }
}
