"""Audits the demo town from two posts, and again with a patrol in place of the one in the belfry."""

import gazecast

town, start = gazecast.demo_level(), (0, -26, 0)
gate, belfry = gazecast.Post(eye=(0, -26, 1.7), bearing=0), gazecast.Post(eye=(7.8, 41, 15))
to_the_church = (-20, -30, 0), (0.9, 45, 0.2)

before = gazecast.audit(town, [gate, belfry], starts=[start])
print(before.hiding_places.head(3), before.blind_spots.head(3), sep="\n")
print(f"The least exposed way to the church is {before.route(*to_the_church)['along'][-1]:.0f} m long.")

patrol = gazecast.Patrol(through=[(-28, -20, 0), (-28, 20, 0)], every=10, fov=120)
after = gazecast.audit(town, [gate], patrol, starts=[start])
print(after.changed_areas(after.changes_since(before)))
print(after.save("gazecast-out/town-audit", route=to_the_church, before=before))
