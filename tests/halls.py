"""A small Doom level, made to order."""

import omg

MONSTER = (400, -100, 180, 3004)


def hall(path, action=1, look="BIGDOOR2", things=(MONSTER,), start=(64, -192, 0), lamp=False, recess=0):
    """A hall, and a door to a closet that has the exit switch. The switch of a `lamp` is left of the door."""
    editor, wad, door = omg.MapEditor(), omg.WAD(), 640 + recess
    jambs = [(door, 128), (door, 256)] if recess else []
    rooms = {
        128: [(0, 0), (640, 0), (640, 128), *jambs, (640, 256), (640, 384), (0, 384)],
        0: [(door, 128), (door + 16, 128), (door + 16, 256), (door, 256)],
        112: [(door + 16, 128), (door + 144, 128), (door + 144, 256), (door + 16, 256)],
    }
    for height, corners in rooms.items():
        sector = omg.Sector(z_ceil=height, tx_floor="FLOOR4_8", tx_ceil="CEIL3_5", light=192)
        editor.draw_sector([(x, -y) for x, y in corners[::-1]], sector, omg.Sidedef(tx_mid="STARTAN3"))
    for line in editor.linedefs:
        a, b = editor.vertexes[line.vx_a], editor.vertexes[line.vx_b]
        if line.two_sided:
            if editor.sidedefs[line.front].sector == 1:
                line.vx_a, line.vx_b, line.front, line.back = line.vx_b, line.vx_a, line.back, line.front
            line.action, line.impassable, editor.sidedefs[line.front].tx_up = action, False, look
        elif a.x == b.x == door + 144:
            line.action, editor.sidedefs[line.front].tx_mid = 11, "SW1STRTN"
        elif lamp and a.x == b.x == 640 and 0 in (a.y, b.y):
            line.action, line.tag, editor.sidedefs[line.front].tx_mid = 138, 9, "SW1STRTN"
    editor.things = [omg.Thing(*start, 1, 7), *(omg.Thing(*thing, 7) for thing in things)]
    wad.maps["MAP01"] = editor.to_lumps()
    wad.to_file(str(path))
    return path


def shaft(path, look="PLAT1", things=(), start=(500, -192, 0)):
    """A hall, and a lift 4 m high and deep to a closet with the exit switch. It sinks when its middle is crossed."""
    editor, wad = omg.MapEditor(), omg.WAD()
    rooms = [
        (0, 0, [(0, 0), (640, 0), (640, 128), (640, 256), (640, 384), (0, 384)]),
        (128, 1, [(640, 128), (768, 128), (768, 256), (640, 256)]),
        (128, 0, [(768, 128), (960, 128), (960, 256), (768, 256)]),
    ]
    for floor, tag, corners in rooms:
        sector = omg.Sector(z_floor=floor, z_ceil=256, tx_floor="FLOOR4_8", tx_ceil="CEIL3_5", light=192, tag=tag)
        editor.draw_sector([(x, -y) for x, y in corners[::-1]], sector, omg.Sidedef(tx_mid="STARTAN3"))
    for line in editor.linedefs:
        a, b = editor.vertexes[line.vx_a], editor.vertexes[line.vx_b]
        if line.two_sided:
            if editor.sidedefs[line.front].sector == 1:
                line.vx_a, line.vx_b, line.front, line.back = line.vx_b, line.vx_a, line.back, line.front
            line.action, line.tag, line.impassable = 62 * (a.x == 640), 1, False
            editor.sidedefs[line.front].tx_low, editor.sidedefs[line.back].tx_low = look, "STARTAN3"
        elif a.x == b.x == 960:
            line.action, editor.sidedefs[line.front].tx_mid = 11, "SW1STRTN"
    first, side = len(editor.vertexes), len(editor.sidedefs)
    editor.vertexes += [omg.Vertex(690, -140), omg.Vertex(690, -244)]
    editor.sidedefs += [omg.Sidedef(sector=1), omg.Sidedef(sector=1)]
    editor.linedefs.append(omg.Linedef(first, first + 1, 4, 88, 1, side, side + 1))
    editor.things = [omg.Thing(*start, 1, 7), *(omg.Thing(*thing, 7) for thing in things)]
    wad.maps["MAP01"] = editor.to_lumps()
    wad.to_file(str(path))
    return path
