"""`gazecast view`: a level with the live overlay, in a window or as a recording."""
