"""A small experiment in the demo town: stimuli, simulated participants, and the paper's comparison of four maps.

The participants follow gazecast's own `gaze` map, so the scores show the loop and say nothing of people.
"""

import gazecast

made = gazecast.stimuli(
    gazecast.demo_level(), "gazecast-out/town-stimuli", gazecast.Display(size=(960, 600)), scenes=4, visible=(0.2, 0.6)
)
print(made.truth.select("image", "posture", "visible_fraction", "contrast", "distance"))

fixations = gazecast.search(
    made.views, observers=12, seconds=15
).fixations  # With people: gazecast.load_fixations(path)
scores = gazecast.score(fixations, made.maps, images=made.images, ppd=made.ppd, skip_first=True)
for name in made.maps:
    print(f"{name}: AUC {scores.mean(name, 'auc'):.2f}")
print(scores.save("gazecast-out/town-scores"))
