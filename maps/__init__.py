"""Arrays in, arrays out: the pixelbank and the maps made from it and from pictures."""
