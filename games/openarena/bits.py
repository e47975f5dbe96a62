"""The bit stream of a Quake III message, in which whole bytes are sent by one fixed Huffman code."""

import struct

_LONGEST = 11
_CODES = (
    6, 59, 200, 236, 417, 273, 144, 127, 53, 180, 233, 139, 147, 109, 313, 684, 165, 600, 1008, 1016, 1501, 2035,
    1579, 1827, 756, 1421, 1195, 1891, 1515, 323, 591, 468, 119, 1235, 580, 1741, 1989, 2041, 1805, 1997, 660, 1452,
    1075, 1044, 1649, 1776, 1012, 376, 167, 451, 495, 919, 339, 433, 525, 865, 519, 753, 921, 1425, 1315, 700, 836,
    1523, 463, 208, 252, 132, 289, 337, 640, 624, 829, 1123, 1751, 1905, 925, 1707, 1479, 1843, 812, 1181, 1387, 1899,
    1491, 1393, 1507, 1587, 1239, 1739, 880, 680, 711, 773, 747, 472, 755, 316, 939, 911, 663, 176, 321, 847, 92, 296,
    701, 708, 408, 655, 268, 435, 389, 396, 327, 377, 217, 192, 279, 281, 331, 481, 419, 371, 367, 232, 136, 229, 95,
    169, 204, 253, 271, 387, 257, 391, 359, 487, 343, 372, 971, 964, 641, 589, 817, 1379, 896, 2007, 1067, 1349, 1131,
    1085, 1835, 1273, 1251, 1605, 1323, 1073, 2027, 1465, 788, 1529, 1331, 1068, 1757, 1473, 1821, 1489, 824, 1121,
    1763, 1861, 1643, 1229, 1227, 1357, 568, 1985, 1597, 1980, 1221, 1964, 2019, 1689, 2003, 1556, 1539, 1468, 1693,
    1921, 1635, 1165, 340, 771, 349, 96, 137, 1991, 1799, 440, 1009, 1580, 1093, 1027, 1309, 1477, 1869, 1053, 512,
    1977, 1245, 1409, 1293, 1209, 1485, 1940, 1469, 1428, 1933, 1368, 1981, 1217, 2013, 1272, 721, 657, 1177, 1784,
    1059, 1137, 1747, 1937, 201, 1585, 1287, 1633, 1571, 280, 1541, 1729, 1495, 1264, 1733, 1792, 2001, 1960, 1565,
    3328, 1029, 1880, 1785, 1448, 1721, 1677, 175, 100,
)  # fmt: skip
"""For each byte: its code, first bit lowest, under a 1 that marks the length."""
_TABLE = {
    code ^ (1 << length) | rest << length: (byte, length)
    for byte, code in enumerate(_CODES)
    for length in [code.bit_length() - 1]
    for rest in range(1 << _LONGEST - length)
}


class Bits:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def read(self, count: int) -> int:
        """A negative count reads a signed number."""
        size = abs(count)
        value = self._rest & (1 << size % 8) - 1
        self._rest >>= size % 8
        for shift in range(size % 8, size, 8):
            byte, length = _TABLE[self._rest & (1 << _LONGEST) - 1]
            value, self._rest = value | byte << shift, self._rest >> length
        return value - (1 << size) if count < 0 and value >> size - 1 else value

    def real(self) -> float:
        """Small whole numbers have a short form."""
        return struct.unpack("<f", self.read(32).to_bytes(4, "little"))[0] if self.read(1) else self.read(13) - 4096

    def skip_text(self) -> None:
        while self.read(8):
            pass
