"""No sentence here names an offender, so a timeline cannot unblind whoever runs the session."""
