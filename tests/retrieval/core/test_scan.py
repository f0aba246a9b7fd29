"""The compiled search, held to a plain one."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from analytics.core.fitting.holdout import gallery_of
from retrieval.core import costs, eligibility, predictions, scan
from retrieval.core.gallery import warm_up
from retrieval.core.matrix import SEGMENT, TILE, CodeMatrix
from retrieval.core.people import shuffled
from retrieval.core.records import MARKS_RECORDED, UNKNOWN_DATE, Filters, Query, SexCode
from tests.retrieval.core.ranking_cases import KINDS, ask, gallery, model_of, untidy_gallery

seeded = settings(deadline=None, derandomize=True, database=None, max_examples=60)


def span(low, high):
    return st.tuples(st.none() | st.integers(low, high), st.none() | st.integers(low, high))


FILTERS = st.just(Filters()) | st.builds(
    Filters,
    sex=st.sampled_from(SexCode),
    born=span(-5000, 5000),
    height_cm=span(100, 300),
    booked=span(0, 4000),
    marks=st.lists(st.integers(1, 7), max_size=2).map(tuple),
)


def failed_filters(photos, row, filters):
    def outside(earliest, latest, limits, unknown):
        low, high = limits
        below, above = (
            low is not None and int(latest) < low,
            high is not None and int(earliest) > high,
        )
        return earliest != unknown and (below or above)

    height, booked, marks = photos.height_cm[row], photos.booked[row], int(photos.marks[row])
    fails = {
        "sex": filters.sex and photos.sex[row] not in (SexCode.UNKNOWN, filters.sex),
        "born": outside(photos.born_from[row], photos.born_to[row], filters.born, UNKNOWN_DATE),
        "height_cm": outside(height, height, filters.height_cm, 0),
        "booked": outside(booked, booked, filters.booked, UNKNOWN_DATE),
        "marks": marks & MARKS_RECORDED and not all(marks & mask for mask in filters.marks),
    }
    return {name for name, failed in fails.items() if failed}


def rows_by_person(photos):
    people = {}
    for row in np.flatnonzero(photos.searchable):
        people.setdefault(photos.person[row], []).append(row)
    return people


def coded_rows(codings):
    return set(codings.photo[codings.values.any(axis=1)])


def shown_rows(photos, codings, query):
    def preference(row):
        taken = int(photos.taken[row])
        distance = 0 if query.incident == UNKNOWN_DATE else abs(taken - query.incident)
        return -distance, taken, photos.key[row]

    coded = coded_rows(codings)
    return np.array(
        [
            max(coded.intersection(rows), key=preference)
            for person, rows in rows_by_person(photos).items()
            if coded.intersection(rows)
            and person not in query.excluded
            and any(not failed_filters(photos, row, query.filters) for row in rows)
        ],
        dtype=np.int64,
    )


@seeded
@given(
    seed=st.integers(0, 2**32),
    kind=st.sampled_from(KINDS),
    size=st.sampled_from([1, 7, 60, 700]),
    features=st.sampled_from([1, 2, 9]),
    count=st.sampled_from([0, 1, 12, 1000]),
    incident=st.sampled_from([UNKNOWN_DATE, 1250, 9000]),
    filters=FILTERS,
)
def test_search_is_a_plain_sort_of_each_persons_shown_photo(
    seed, kind, size, features, count, incident, filters
):
    rng, model = np.random.default_rng(seed), model_of(kind, features)
    photos, codings = untidy_gallery(rng, size, features)
    answers = rng.integers(0, 6, features, dtype=np.uint8)
    answers[rng.integers(features)] = rng.integers(1, 6)
    excluded = tuple(rng.choice(photos.person, size // 10))
    query = Query(answers, rng.random(features) < 0.3, incident, filters, excluded, seed)
    found = gallery_of(model, photos, codings)

    rows = shown_rows(photos, codings, query)
    totals = {key: sum(c.cost for c in found.explain(query, key)) for key in photos.key[rows]}
    steps = np.array(list(totals.values())) / model.unit
    ranking = found.search(query, count)
    steps = np.rint(steps)
    best = rows[np.lexsort((shuffled(photos.person[rows], seed), steps))][:count]
    assert ranking.photos.tolist() == photos.key[best].tolist()
    assert ranking.people.tolist() == photos.person[best].tolist()
    middle = {
        photos.person[row]: (steps < cost).sum() + ((steps == cost).sum() + 1) / 2
        for row, cost in zip(rows, steps, strict=True)
    }
    for person in photos.person[:10]:
        assert found.rank_of(query, person) == middle.get(person)


@seeded
@given(seed=st.integers(0, 2**32), filters=FILTERS)
def test_coverage_is_a_plain_count_of_people(seed, filters):
    photos, codings = untidy_gallery(np.random.default_rng(seed), 80, 2)
    people, coded = rows_by_person(photos), coded_rows(codings)
    failures = [
        [failed_filters(photos, row, filters) for row in rows]
        for rows in people.values()
        if coded.intersection(rows)
    ]
    coverage = gallery_of(model_of("euclidean", 2), photos, codings).coverage(filters)
    assert (coverage.people, coverage.uncoded) == (len(people), len(people) - len(failures))
    assert coverage.remaining == sum(not all(bookings) for bookings in failures)
    assert coverage.removed == {
        name: sum(all(name in failed for failed in bookings) for bookings in failures)
        for name, limit in vars(filters).items()
        if limit != getattr(Filters(), name)
    }


SHAPES = [(TILE - 1, 3), (TILE + 1, 4), (SEGMENT + 130, 2), (300, 499)]


def random_scan(rng, rows, features):
    """A matrix, an answer's terms for each feature, and what it costs each photo."""
    codes = rng.integers(0, 242, (rows, features), dtype=np.uint8)
    matrix = CodeMatrix(features)
    matrix.write(np.arange(rows), codes)
    scale, cap, blank = rng.integers(0, [[129], [65_026], [30_000]], (3, features))
    offset = scale * rng.integers(0, 242, features)
    each = np.minimum(((codes * scale - offset) >> scan.SHIFT) ** 2, cap)
    terms = np.column_stack([scale, offset, cap, blank])
    return matrix, terms, np.where(codes == 0, blank, each)


@pytest.mark.parametrize(("rows", "features"), SHAPES)
def test_scan_equals_its_formula_across_tiles_segments_and_wide_catalogues(rows, features):
    matrix, terms, each = random_scan(np.random.default_rng(rows), rows, features)
    out = np.empty(rows, dtype=np.float32)
    found = scan.scan(matrix, np.arange(features), terms.astype(np.uint16), out)
    assert np.array_equal(found.values, each.sum(axis=1))
    assert np.array_equal(found.minima, costs.Costs.of(found.values).minima)
    assert np.array_equal(found.rows_up_to(found.bound(1)), np.flatnonzero(out <= found.bound(1)))


def test_block_minima_order_negative_costs_too():
    values = np.random.default_rng(0).normal(size=1300).astype(np.float32)
    assert np.array_equal(
        costs.Costs.of(values).minima, values[:1280].reshape(-1, costs.BLOCK).min(axis=1)
    )


def test_a_strict_filter_still_gives_the_exact_best_of_a_large_gallery():
    rng = np.random.default_rng(0)
    values, height = rng.integers(1, 6, (20_000, 6)), np.where(rng.random(20_000) < 0.01, 200, 170)
    query = ask(1, 2, 3, 4, 5, 1, filters=Filters(height_cm=(190, None)))
    distance = ((values - query.answers) ** 2).sum(axis=1)
    found = gallery(values, height_cm=height).search(query, 5).photos
    assert (height[found] == 200).all()
    assert distance[found].tolist() == sorted(distance[height == 200])[:5]


def test_euclidean_cost_is_exact_for_the_mean_of_up_to_six_raters():
    rng = np.random.default_rng(0)
    photo = np.repeat(np.arange(60), np.arange(60) % 6 + 1)
    values = rng.integers(1, 6, (len(photo), 1))
    found = gallery(values, photo=photo)
    for key in range(60):
        mean = Fraction(int(values[photo == key].sum()), key % 6 + 1)
        assert found.explain(ask(5), key)[0].cost == approx(float((5 - mean) ** 2), abs=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_left_to_compile_after_warming_up(kind):
    warm_up()
    kernels = [
        each
        for module in (scan, costs, eligibility, predictions)
        for each in vars(module).values()
        if hasattr(each, "signatures")
    ]
    before = [len(kernel.signatures) for kernel in kernels]
    found = gallery_of(model_of(kind, 2), *untidy_gallery(np.random.default_rng(0), 300, 2))
    query = ask(0, 4, incident=np.int32(5), filters=Filters(sex=SexCode.MALE, marks=(1,)))
    found.rank_of(query, found.search(query, 1).people[0])
    found.outlook(query)
    found.coverage(query.filters)
    assert [len(kernel.signatures) for kernel in kernels] == before
