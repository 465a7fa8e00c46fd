"""How the eyes reach a known target: the model of Rao, Zelinsky, Hayhoe and Ballard."""
