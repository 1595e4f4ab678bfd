"""What changed, how risky it is, the gate, and the reports for pre-commit and CI."""
