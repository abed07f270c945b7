int Second() { return 2; }
