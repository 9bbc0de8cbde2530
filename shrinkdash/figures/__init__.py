"""Charts, each described once and drawn both for the screen and for print."""
