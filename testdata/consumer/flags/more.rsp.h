"-DFROM_FILE=\"x y\""
