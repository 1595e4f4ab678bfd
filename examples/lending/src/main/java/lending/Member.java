package lending;

/** Someone who holds a library card. */
public final class Member {
    private final String card;
    private final boolean child;
    private int centsOwed;

    public Member(String card, boolean child) {
        this.card = card;
        this.child = child;
    }

    public String card() {
        return card;
    }

    public boolean isChild() {
        return child;
    }

    public int centsOwed() {
        return centsOwed;
    }

    public void charge(int cents) {
        centsOwed += cents;
    }

    public void pay(int cents) {
        centsOwed = Math.max(0, centsOwed - cents);
    }
}
