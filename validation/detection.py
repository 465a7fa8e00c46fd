"""The searcher against people who looked for pedestrians, and an audit against searches of the same places."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import gazecast
from gazecast.sim.search.detection import FITTED
from validation import fit_detection, pedestrians
from validation.fit_detection import FAR_DEG, HEIGHTS_DEG, Fitting

AUDITED_PLACES, AUDIT_SECONDS = 60, 3.0
COLOURS = "#0a6ebd", "#e07b00", "#1a9850"


def against_people(plot: Path) -> dict[str, Any]:
    """Draws the plot, and returns the figures for the page."""
    fitting = fit_detection.fitting()
    held_out, folds = fitting.held_out()
    _plot(fitting, held_out).savefig(plot, dpi=100)
    unnoticed = fitting.simulated(gazecast.Detection(rate=0), fitting.everyone)
    return {
        "credit": pedestrians.CREDIT,
        "photographs": len(fitting.photographs),
        "paths": sum(len(each.paths) for each in fitting.photographs),
        "twins": pedestrians.TWINS_EACH,
        "observers": pedestrians.OBSERVERS,
        "people": fitting.people.mean(axis=0),
        "models": {
            "Simulated, cross-validated": (held_out.mean(axis=0), fitting.gap(held_out)),
            "Simulated with no noticing (`rate=0`)": (unnoticed.mean(axis=0), fitting.gap(unnoticed)),
        },
        "constants": {name: (value, [fold[name] for fold in folds]) for name, value in FITTED.items()},
    }


def _plot(fitting: Fitting, simulated: np.ndarray) -> Figure:
    figure = Figure(figsize=(10, 4.8), layout="constrained")
    heights = np.arange(len(HEIGHTS_DEG) + 1)
    names = [
        f"< {HEIGHTS_DEG[0]:g}",
        *map("{:g} to {:g}".format, HEIGHTS_DEG, HEIGHTS_DEG[1:]),
        f"> {HEIGHTS_DEG[-1]:g}",
    ]
    for axes, is_far in zip(figure.subplots(1, 2, sharey=True), (False, True), strict=True):
        groups = [(fitting.heights == height) & (fitting.is_far == is_far) for height in heights]
        for saccade, colour in enumerate(COLOURS):
            people = [fitting.people[group, saccade] for group in groups]
            errors = [1.96 * each.std(ddof=1) / np.sqrt(len(each)) for each in people]
            places = heights + 0.05 * (saccade - 1)
            axes.errorbar(places, [each.mean() for each in people], errors, fmt="o", color=colour, capsize=2)
            label = f"Within {saccade + 1} saccade{'s' * bool(saccade)}"
            axes.plot(places, [simulated[group, saccade].mean() for group in groups], color=colour, label=label)
        axes.set_xticks(heights, [f"{name}\n({group.sum()})" for name, group in zip(names, groups, strict=True)])
        axes.set(xlabel="The pedestrian's height in degrees (photographs)", ylim=(0, 1.03))
        axes.set_title(f"{'Over' if is_far else 'Up to'} {FAR_DEG:g}° from where the eyes start")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("Share of searches that reach the pedestrian")
    figure.legend(
        *axes.get_legend_handles_labels(), title="Dots: people. Lines: simulated", loc="outside lower center", ncols=3
    )
    return figure


def audit_against_searches() -> np.ndarray:
    """For places in the demo's view, an audit's chance less the share of searchers who find a figure there."""
    level, view, random = gazecast.demo_level(), gazecast.DEMO_VIEW, np.random.default_rng(0)
    audit = gazecast.audit(
        level, gazecast.Post(eye=view.eye, bearing=0, fov=view.fov), seconds=AUDIT_SECONDS, starts=[view.eye]
    )
    placements = gazecast.map_view(level, view, waypoints=audit.waypoints).pixelbank.placements
    # The frame's edge would cut these, which an audit's does not. Wholly visible figures are too easy to tell.
    inside = (placements["left"] > 0) & (placements["right"] < view.size[0]) & (placements["visible_fraction"] < 0.9)
    differences = []
    for row in random.choice(placements[inside]["waypoint"], AUDITED_PLACES, replace=False):
        target = gazecast.Target(gazecast.default_figure(), tuple(audit.waypoints.points[row]))
        result = gazecast.map_view(level, view, waypoints=audit.waypoints, targets=[target])
        found = gazecast.search(result, observers=400, seconds=AUDIT_SECONDS).found
        differences.append(audit.chance[row] - found["probability"][0])
    return np.array(differences)
