from xml.etree import ElementTree

import bonduc
from bonduc import Game, Position, Record


def elements(drawn, name):
    return list(ElementTree.fromstring(drawn._repr_svg_()).iterfind(f".//{{*}}{name}"))


def test_a_position_shows_each_pit_and_seed():
    position = Position("0-0-1-0-2-1-1-1-0-2-1-0-20-19-N")
    texts = {text.text for text in elements(position, "text")}
    assert {"A · 0", "E · 2", "d · 2", "20", "19", "South", "North, to move"} <= texts
    assert len(elements(position, "circle")) == 12 + 48


def test_a_game_rings_its_last_move():
    for drawn in [Game("Ff"), Record(Game("Ff")), Record(Game("FfB")).mainline()[1]]:
        (ring,) = (it for it in elements(drawn, "circle") if it.get("stroke") != "none")
        (label,) = (it for it in elements(drawn, "text") if it.text.startswith("f"))
        assert float(ring.get("cx")) == float(label.get("x"))


def test_names_stay_text():
    record = Record(bonduc.Game(), {"North": "</text><script>&\x00</script>"})
    assert elements(record, "script") == []
    assert "</text><script>& </script>" in [text.text for text in elements(record, "text")]
