"""Simulated searchers: where their eyes go, when, and whom they find.

In the order of the data:

- What there is to see: `items` and `lookalikes` (with `outlines` and `resemblance`).
- How it stands out: `conspicuity`, from `signal` (with `colour_grid`, `novelty`, `texture` and `clutter`).
- The chances of noticing and confirming it: `detection`, and `attention` for a whole picture.
- The eyes: `observer` follows a `likelihood`, and `searcher` adds the seeing.
- Their uses: `trial` and `searching` for `search`, `sector` for audits, and `noticing_map` for `gaze`.
"""
