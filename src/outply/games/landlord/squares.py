"""The squares and the two decks. The numbers are the classic game's, and the names are ours."""

NAMES = (
    *("Start", "Tanner's Yard", "Town Hall", "Cinder Lane", "Land Tax"),
    *("South Ferry", "Wren Close", "Fortune", "Heron Walk", "Plover Way"),
    *("Jail", "Plum Street", "Windmill", "Quince Street", "Damson Road"),
    *("West Ferry", "Cooper's Row", "Town Hall", "Weaver's Row", "Guild Square"),
    *("The Common", "Ember Street", "Fortune", "Forge Street", "Beacon Hill"),
    *("North Ferry", "Barley Road", "Harvest Road", "Reservoir", "Orchard Gate"),
    *("Arrest", "Cedar Drive", "Juniper Drive", "Town Hall", "Laurel Heights"),
    *("East Ferry", "Fortune", "Comet Crescent", "Window Tax", "Aurora Quay"),
)
JAIL, ARREST = 10, 30
GROUPS = (
    *((1, 3), (6, 8, 9), (11, 13, 14), (16, 18, 19), (21, 23, 24), (26, 27, 29), (31, 32, 34)),
    *((37, 39), (5, 15, 25, 35), (12, 28)),
)
FERRIES, UTILITIES = 8, 9
"""The groups before them are sets of streets."""
DEEDS = tuple(sorted(square for group in GROUPS for square in group))
_STREETS = {
    1: (60, 2, 10, 30, 90, 160, 250),
    3: (60, 4, 20, 60, 180, 320, 450),
    6: (100, 6, 30, 90, 270, 400, 550),
    8: (100, 6, 30, 90, 270, 400, 550),
    9: (120, 8, 40, 100, 300, 450, 600),
    11: (140, 10, 50, 150, 450, 625, 750),
    13: (140, 10, 50, 150, 450, 625, 750),
    14: (160, 12, 60, 180, 500, 700, 900),
    16: (180, 14, 70, 200, 550, 750, 950),
    18: (180, 14, 70, 200, 550, 750, 950),
    19: (200, 16, 80, 220, 600, 800, 1000),
    21: (220, 18, 90, 250, 700, 875, 1050),
    23: (220, 18, 90, 250, 700, 875, 1050),
    24: (240, 20, 100, 300, 750, 925, 1100),
    26: (260, 22, 110, 330, 800, 975, 1150),
    27: (260, 22, 110, 330, 800, 975, 1150),
    29: (280, 24, 120, 360, 850, 1025, 1200),
    31: (300, 26, 130, 390, 900, 1100, 1275),
    32: (300, 26, 130, 390, 900, 1100, 1275),
    34: (320, 28, 150, 450, 1000, 1200, 1400),
    37: (350, 35, 175, 500, 1100, 1300, 1500),
    39: (400, 50, 200, 600, 1400, 1700, 2000),
}
"""The price, and the rent with no house, with one to four, and with a hotel."""
_PRICES = {x: row[0] for x, row in _STREETS.items()} | dict.fromkeys(GROUPS[FERRIES], 200)
PRICES = tuple(_PRICES.get(x, 150 * (x in GROUPS[UTILITIES])) for x in range(40))
RENTS = tuple(_STREETS.get(square, (0,) * 7)[1:] for square in range(40))
GROUP_OF = tuple(next((at for at, x in enumerate(GROUPS) if y in x), -1) for y in range(40))
HOUSE_COSTS = tuple(50 * (square // 10 + 1) * (square in _STREETS) for square in range(40))
TAXES = tuple({4: 200, 38: 100}.get(square, 0) for square in range(40))
DECK_OF = tuple({"Fortune": 0, "Town Hall": 1}.get(name, -1) for name in NAMES)

MONEY, ADVANCE, TO_FERRY, TO_UTILITY, BACK, TO_JAIL, PARDON, REPAIRS, FROM_EACH = range(9)
DECK_SIZE = 16
_CARDS = (
    (ADVANCE, 0, 0, "A tailwind blows you to Start"),
    (ADVANCE, 24, 0, "See the fireworks on Beacon Hill"),
    (ADVANCE, 11, 0, "Visit a friend in Plum Street"),
    (ADVANCE, 39, 0, "Dine out on Aurora Quay"),
    (ADVANCE, 5, 0, "Catch the South Ferry"),
    (TO_FERRY, 0, 0, "Rush to the next ferry, where fares are doubled"),
    (TO_FERRY, 0, 0, "Run for the next ferry, where fares are doubled"),
    (TO_UTILITY, 0, 0, "Call at the next utility, whose bill is ten times a throw"),
    (BACK, 3, 0, "Turn back three squares for your hat"),
    (TO_JAIL, 0, 0, "Your rent book is forged: off to jail"),
    (PARDON, 0, 0, "The mayor signs you a pardon"),
    (MONEY, 50, 0, "Your pigeon wins a race: 50"),
    (MONEY, 150, 0, "An old wager pays 150"),
    (MONEY, -15, 0, "Your goat eats a hedge: it costs 15"),
    (REPAIRS, 25, 100, "A gale lifts your roofs: 25 a house and 100 a hotel"),
    (FROM_EACH, -50, 0, "You lose at darts: 50 to every rival"),
    (ADVANCE, 0, 0, "The parade carries you to Start"),
    (TO_JAIL, 0, 0, "You heckle the judge: off to jail"),
    (PARDON, 0, 0, "The judge signs you a pardon"),
    (MONEY, 200, 0, "The council buys your field for 200"),
    (MONEY, 100, 0, "Your well strikes spring water: 100"),
    (MONEY, 100, 0, "A film crew hires your barn for 100"),
    (MONEY, 100, 0, "You find 100 under a floorboard"),
    (MONEY, 50, 0, "Your honey sells out: 50"),
    (MONEY, 25, 0, "You ring the bells at a wedding: 25"),
    (MONEY, 20, 0, "A lost dog's owner gives you 20"),
    (MONEY, 10, 0, "Your marrow is commended: 10"),
    (MONEY, -50, 0, "The sweep charges 50"),
    (MONEY, -50, 0, "A new boiler costs 50"),
    (MONEY, -100, 0, "Your cellar floods: it costs 100"),
    (REPAIRS, 40, 115, "New drains: 40 a house and 115 a hotel"),
    (FROM_EACH, 10, 0, "You run the raffle: 10 from every rival"),
)
"""Fortune's, and then the Town Hall's."""
CARDS = tuple(card[:3] for card in _CARDS)
CARD_TEXTS = tuple(card[3] for card in _CARDS)
