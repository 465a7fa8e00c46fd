"""The maps of a view, and what each means."""

LAYERS = {
    "gaze": "Where a searcher is predicted to look: what would be noticed, likely hiding places, and any motion.",
    "hiding": "Where a figure could show a little and hide the rest: 1 \N{MINUS SIGN} the least visible fraction.",
    "concealment": "Where a figure would both blend in and look small.",
    "blending": "Where a figure would match its background, however near: 1 \N{MINUS SIGN} the least contrast.",
    "relevance": "The mean of hiding and blending, as Jungkunz and Darken define it.",
    "salience": "What stands out in the picture by brightness, colour and orientation.",
    "combined": "The mean of relevance and salience, the best predictor in Jungkunz and Darken's study.",
    "fitted": "Where people look in a picture that they search, by features fitted to recordings of photographs.",
    "likeness": "What resembles the figure, at the size that it would have there.",
    "motion": "What moved since the previous frame, less the camera's own movement.",
}
