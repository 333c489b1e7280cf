import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sartor.features import ABSENT, pad_outfits
from sartor.graders.slots import SLOTS, assign_slots, fit_slots, seat
from sartor.outfit import Part

UPPER, FEET, ACCESSORY = Part.UPPER.code, Part.FEET.code, Part.ACCESSORY.code


def test_the_lowest_precedence_takes_a_slot_and_the_rest_get_none():
    parts = np.array([[UPPER, ACCESSORY, UPPER, ACCESSORY, ACCESSORY, ACCESSORY, FEET, ABSENT]])
    slots = assign_slots(parts, np.array([[2, 9, 1, 3, 5, 4, 0, 0]]))
    assert slots.tolist() == [[ABSENT, ABSENT, 1, 5, 7, 6, 4, ABSENT]]
    assert seat(np.array([[10, 11, 12, 13, 14, 15, 16, ABSENT]]), slots).tolist() == [
        [ABSENT, 12, ABSENT, ABSENT, 16, 13, 15, 14]
    ]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2)), min_size=2, max_size=32))
def test_every_slot_that_can_be_filled_holds_one_item_of_its_part(items):
    parts, precedence = np.array(items).T
    slots = assign_slots(parts[None], precedence[None])[0]
    taken = slots[slots != ABSENT]
    assert len(set(taken)) == len(taken)
    assert [SLOTS[slot].code for slot in taken] == parts[slots != ABSENT].tolist()
    assert len(taken) == sum(min(np.sum(parts == p.code), SLOTS.count(p)) for p in Part)
    assert fit_slots(parts, pad_outfits([range(len(parts))]))[0] == (len(taken) == len(parts))
