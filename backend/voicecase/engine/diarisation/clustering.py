"""Which stretches of one recording are one speaker's, and how many speakers there are.

A channel makes all its voices alike, so no fixed likeness tells two speakers apart. Two clusters
are judged instead by

    ratio = between / √(within₁ · within₂),

where each term is a mean cosine over pairs of stretches. It is near 1 for one speaker, in any
channel. It is lowered where the segmentation network heard the two clusters' neighbouring stretches
as different voices. Stretches start in many clusters, and those with the highest ratio merge. The
constants were chosen on conversations of training speakers, with the most alike pairs among them.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy

from voicecase.engine.arrays import Floats, Ints, Mask

MOST_SPEAKERS = 20
_SAME_FROM = 0.85
"""The ratio at which two clusters are one speaker."""
_SMALL_SHARE, _SMALL_ALLOWANCE = 0.2, 0.18
"""A cluster with under that share of the speech is less surely a speaker, and merges from up to so
much lower."""
_LINKED, _PRIOR_LINKS, _USUALLY_SAME = 0.2, 2.0, 0.85
"""How far the ratio falls if the segmentation network always heard two voices."""
_LEAST_S, _FAR_BELOW = 5.0, 0.54
"""Fewer seconds make no speaker of their own, unless their ratio with all others is below this."""
_FADING_S = 0.15
"""A stretch of d seconds keeps d / (d + this) of its likeness to its speaker's others."""
_PRIOR_PAIRS = 3.0
"""How many pairs the recording's usual `within` counts for, in each cluster's own."""
_USUAL = 0.75
"""The mean cosine within a speaker, for a recording that is too short to tell."""
_SETTLED_WEIGHT = 3.0


class Clusters(NamedTuple):
    """Each stretch's speaker, numbered from 0."""

    speakers: Ints
    margins: Floats
    """How much more like its speaker a stretch is than like the next, as a share of `within`."""


def cluster(
    embeddings: Floats,
    durations_s: Floats,
    count: int | None = None,
    links: Floats | None = None,
) -> Clusters:
    """Embeddings are of unit length, `count` is the number of speakers, and `links` are as in
    `Stretches`."""
    if len(embeddings) < 2:
        return Clusters(np.zeros(len(embeddings), int), np.ones(len(embeddings)))
    voices = _Voices(embeddings, durations_s)
    labels = voices.start(count or 0)
    while (pair := voices.closest(labels, count, links)) is not None:
        labels = voices.refined(np.where(labels == pair[1], pair[0], labels))
    return Clusters(labels, voices.margins(labels))


def reassigned(embeddings: Floats, durations_s: Floats, speakers: Ints, settled: Mask) -> Clusters:
    """The same speakers, each with the stretches that are now most like them.

    Those that a person has settled stay, and count for more.
    """
    voices = _Voices(embeddings, durations_s)
    voices.weights[settled] *= _SETTLED_WEIGHT
    labels = voices.refined(speakers, settled)
    return Clusters(np.unique(speakers)[labels], voices.margins(labels))


class _Voices:
    def __init__(self, embeddings: Floats, durations_s: Floats) -> None:
        self.durations_s, self.embeddings = durations_s, embeddings
        self.vectors = embeddings * (1 + _FADING_S / durations_s)[:, None]
        self.weights = (durations_s / (durations_s + 1)) ** 2

    def start(self, least: int) -> Ints:
        """From the longer stretches, by average linkage."""
        long = self.durations_s >= min(1.0, float(np.median(self.durations_s)))
        long |= long.sum() < max(2, least)
        wanted = max(least, min(2 * MOST_SPEAKERS, 2 + round(math.sqrt(long.sum()))))
        tree = hierarchy.linkage(self.embeddings[long], "average", "cosine")
        labels = np.full(len(long), -1)
        labels[long] = hierarchy.fcluster(tree, wanted, "maxclust") - 1
        labels[~long] = self.likeness(labels)[~long].argmax(axis=1)
        return labels

    def refined(self, labels: Ints, settled: Mask | bool = False) -> Ints:
        """Each stretch moves to the cluster that it is most like. None is left empty."""
        labels = np.unique(labels, return_inverse=True)[1]
        for _ in range(3):
            moved = np.where(settled, labels, self.likeness(labels).argmax(axis=1))
            labels = moved if len(set(moved)) > labels.max() else labels
        return labels

    def margins(self, labels: Ints) -> Floats:
        likeness = self.likeness(labels) / self.usual(labels)
        own = likeness[np.arange(len(labels)), labels]
        likeness[np.arange(len(labels)), labels] = 0
        return own - likeness.max(axis=1)

    def likeness(self, labels: Ints) -> Floats:
        """Each stretch's mean cosine with each cluster's other stretches: (stretches, clusters)."""
        members = self._members(labels)
        own = (self.vectors**2).sum(axis=1)[:, None]
        sums, totals = self.vectors @ (self.vectors.T @ members), members.sum(axis=0) - members
        return np.where(totals > 1e-9, (sums - members * own) / np.maximum(totals, 1e-9), 1)

    def usual(self, labels: Ints) -> float:
        """The mean cosine within clusters."""
        sums, pairs = (np.trace(each) for each in self._pairs(labels))
        return float((sums + 0.1 * _USUAL) / (pairs + 0.1))

    def closest(
        self, labels: Ints, count: int | None, links: Floats | None
    ) -> tuple[int, int] | None:
        """The two clusters to merge next, if any should be."""
        clusters = labels.max() + 1
        if clusters <= (count or 1):
            return None
        sums, pairs = self._pairs(labels)
        prior = _PRIOR_PAIRS * self.weights.mean() ** 2
        within = (np.diag(sums) + prior * self.usual(labels)) / (np.diag(pairs) + prior)
        ratios = (
            sums / np.maximum(pairs, 1e-9) / np.sqrt(np.maximum(np.outer(within, within), 1e-9))
        )
        if links is not None:
            ratios -= _LINKED * (1 - _heard_as_one(links, labels))
        np.fill_diagonal(ratios, -np.inf)
        speech_s = np.bincount(labels, self.durations_s)
        smaller_s = np.minimum.outer(speech_s, speech_s)
        smallness = np.maximum(0, 1 - smaller_s / speech_s.sum() / _SMALL_SHARE)
        least = np.where(
            smaller_s < _LEAST_S, _FAR_BELOW, _SAME_FROM - _SMALL_ALLOWANCE * smallness
        )
        excess = ratios - least
        if excess.max() < 0 and not count and clusters <= MOST_SPEAKERS:
            return None
        ranked = np.where(excess >= 0, ratios, ratios - 10)
        one, other = np.unravel_index(ranked.argmax(), ratios.shape)
        return int(one), int(other)

    def _members(self, labels: Ints) -> Floats:
        return (labels[:, None] == np.arange(labels.max() + 1)) * self.weights[:, None]

    def _pairs(self, labels: Ints) -> tuple[Floats, Floats]:
        """For each two clusters, the weighted sum of cosines between stretches, and the weight."""
        members = self._members(labels)
        sums, totals = members.T @ self.vectors, members.sum(axis=0)
        alone = (members**2).T @ (self.vectors**2).sum(axis=1)
        return sums @ sums.T - np.diag(alone), np.outer(totals, totals) - np.diag(
            (members**2).sum(axis=0)
        )


def _heard_as_one(links: Floats, labels: Ints) -> Floats:
    """For each two clusters, the mean probability that their linked stretches are of one voice."""
    one, other = labels[links[:, :2].astype(int)].T
    sums, weights = np.zeros((2, labels.max() + 1, labels.max() + 1))
    np.add.at(sums, (one, other), links[:, 2] * links[:, 3])
    np.add.at(weights, (one, other), links[:, 2])
    return (sums + sums.T + _PRIOR_LINKS * _USUALLY_SAME) / (weights + weights.T + _PRIOR_LINKS)
