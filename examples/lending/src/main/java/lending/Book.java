package lending;

/** A title on the shelves. */
public record Book(String isbn, String title, int copies, boolean reference) {
    public boolean isLendable() {
        return copies > 0 && !reference;
    }

    @Override
    public String toString() {
        return title + " (" + isbn + ")";
    }
}
