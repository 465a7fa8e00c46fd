"""How the eyes reach a known target: Rao, Zelinsky, Hayhoe and Ballard, Modeling Saccadic Targeting in Visual Search."""
