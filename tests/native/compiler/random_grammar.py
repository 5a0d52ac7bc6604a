"""The templates of random programs, by type. Semicolons and lines separate them.

A type is a word, or a container and what it holds: `list_opt_int`, `dict_str_box_int`. `T` and `U`
stand for any type, and `K` for one that can be hashed and ordered. In a template:

- `$type` is an expression, and `@type` is a variable, an item or a field that can be assigned to.
- `?type` is a new variable. It is in scope in `$type'`, and in the blocks of a statement.
- `...` is a block of statements, and `#` is a number that is used nowhere else.
"""

KEYS = ["int", "int", "int", "str", "cell", "point", "step"]
PLAIN = [*KEYS, "int", "int", "bool", "float", "num", "any", "colour", "piece", "piece", "big"]
PLAIN += ["array", "grid"]
CONTAINERS = ["list"] * 4 + ["opt", "box", "dict_K"] * 2 + ["tuple", "pair", "deque"]
FEATURES = ["str", "dict", "set", "deque", "array", "grid", "big", "float"]
FEATURES += ["itertools", "functools", "operator", "copy"]
"""Each program leaves out some of these, with all templates that name them."""

LEAVES = {
    "int": "0; 1; 2; 3; -1; 7; -4; 300; n; n; m; m",
    "small": "0; 1; 2; 3; n % 4; m % 3",
    "index": "0; 0; 0; -1; -1; 1; n % 2; m % 2 - 1",
    "big": """
        2**53 + n; 2**62 + m; 2**63 - 1; -(2**63); 2**63; 2**64 - 1; (n << 70) + m; -(2**100); n
    """,
    "bool": "True; False; n > 0; m % 2 == 0; n < m",
    "float": "0.0; -0.0; 0.5; -2.5; 0.1; 3.0; 1e17; math.inf; n / 4; m * 0.1",
    "num": "$int; $float; $bool; Rank.KING",
    "any": "None; $int; $int; $bool; $float; $str; $cell; $list_int; $colour; $piece; $point",
    "str": "''; 'x'; 'O'; ' '; 'ab'; '12'; 'a,b c'; 'x.o.x.o.x'; 'é♞'; 'xo.'[n % 3]; str(m)",
    "cell": "(0, 1); (n, m); (m % 2, 0)",
    "point": "Point(0, 1); Point(n); Point(column=n, row=m)",
    "step": "Step($point); Step($point, length=m)",
    "colour": "Colour.WHITE; Colour.BLACK; Colour(n % 2 + 1)",
    "piece": "Piece(); Piece(n); King(m); King.fresh()",
    "array": "np.arange(3); np.array([n, m, 1]); np.zeros(3, np.int8); np.full(3, 200, np.uint8)",
    "grid": "np.zeros((3, 3), int); np.arange(9).reshape(3, 3); np.ones((3, 3), dtype=np.int8)",
    "list_T": "[$T]; [$T, $T]; [$T, $T, $T]; [$T for _ in range(3)]; [$T] * 2; [$T][:n]",
    "tuple_T": "($T,); ($T, $T); ($T, $T, $T)",
    "pair_T": "($int, $T)",
    "opt_T": "None; $T; $T",
    "box_T": "Box($T)",
    "dict_K_T": "{$K: $T}; {$K: $T, $K: $T}",
    "set_K": "{$K}; {$K, $K, $K}; set()",
    "deque_T": "collections.deque($list_T); collections.deque([$T], maxlen=2)",
    "iter_T": "$list_T; $list_T; $tuple_T",
    "gen_T": "iter($list_T); repeated($T, $small)",
    "fn_T": "lambda ?int: $T'",
}

EXPRESSIONS = {
    "T": """
        $T if $bool else $T; $T or $T; $T and $T; $list_T[$index]; $tuple_T[$index]; $pair_T[1]
        $box_T.value; $box_T(); $box_T.swap($T); $list_T.pop(); $fn_T($int); $opt_T or $T
        next($gen_T, $T); noted(log, #, $T); sunk($T, $small); require($bool or n, $T)
        copy.copy($T); copy.deepcopy($T); pick($bool, $T, $T); pick(*($bool, $T), other=$T)
        $dict_K_T.get($K, $T); $dict_K_T.setdefault($K, $T); $dict_K_T.pop($K, $T); $dict_K_T[$K]
        $deque_T.popleft(); $deque_T[$index]; max($iter_T, key=lambda ?T: $K', default=$T)
        min($list_T, key=lambda ?T: $int'); (lambda ?U: $T')($U); operator.itemgetter(1)($pair_T)
        functools.reduce(lambda ?T, ?U: $T', $iter_U, $T); functools.partial(pick, $bool)($T, $T)
    """,
    "K": "min($K, $K); max($list_K); max($K, $K, $K); min($set_K, default=$K)",
    "int": """
        $int + $int; $int - $int; $int * $int; $int // ($int or 2); $int % ($int or 3); $int // $int
        $int & $int; $int | $int; $int ^ $int; ~$int; -$int; $int << $small; $int >> $small
        $int ** $small % 99; abs($int); $int.bit_length(); $int.bit_count(); $bool + $bool
        int($num); round($float); math.floor($num); divmod($int, 3)[$index]; math.gcd($int, $int)
        len($list_U); len($tuple_U); len($str); len($dict_K_U); len($set_K); len($deque_U)
        sum($iter_int); $list_U.count($U); $list_K.index($K); $cell[$index]; $point.row
        $step.length; $piece.reach(); $piece.double; $colour.value; PRIMES[$int % 10]; square($int)
        Rank.PAWN * $int; int($str); $str.count($str); $str.find($str); ord($str[$index])
        $big % 1000; $big.bit_count(); $big.bit_length(); collections.Counter($iter_K)[$K]
        len(getattr($piece, 'checks', ())); int($array.sum()); int($array[$index])
        int($grid[$index, $index]); int(np.argmax($array)); int(np.count_nonzero($grid == $int))
        int($grid.trace()); int($array[0] + $array[1])
    """,
    "big": """
        $big + $big; $big - $int; $big * $int; $big // ($big or 1); $big % ($big or 1); $big & $big
        $big | $big; $big ^ $big; ~$big; -$big; $big >> $int % 80; $int << $int % 80; abs($big)
    """,
    "bool": """
        $K < $K; $K >= $K; $int < $int <= $int; $U == $U; $U != $U; $any == $any; $num <= $num
        $big < $big; $big == $float; not $U; bool($any); $opt_U is None; $U in $list_U
        $K in $iter_K; $any not in ($any, $any); $K in $set_K; $K in $dict_K_U; $str in $str
        $int in range($int); $list_K < $list_K; $tuple_K >= $tuple_K; $set_K <= $set_K
        $piece is $piece; $bool & $bool; $list_U is $list_U; $box_U is $box_U; $colour is $colour
        any($iter_U); all($iter_bool); isinstance($any, (int, tuple)); isinstance($piece, King)
        type($any) is int; $bool ^ $bool; $str.startswith($str); $str.isdigit()
        bool(($grid == $int).any()); bool(np.all($array)); np.array_equal($array, $array)
        hasattr($piece, 'checks')
    """,
    "float": """
        $float + $num; $num * $float; $float - $float; $num / ($num or 2); $float // $num; -$float
        $float % $num; abs($float); float($num); math.sqrt($num); sum($iter_float, 0.0); float($big)
    """,
    "num": """
        $num + $num; $num * $num; $num // $num; -$num; max($num, $num); sum($iter_num); abs($num)
    """,
    "str": """
        $str + $str; $str * $small; $str[$index]; $str[$slice]; $str.join($iter_str)[:20]; str($int)
        $str.replace($str, $str)[:20]; $str.upper(); $str.swapcase(); $str.strip(); chr(97 + $small)
        f"{n}:{m:>3}" + $str; '%s-%02d' % ($str, $int); '{}{}'.format($int, $str)
        $colour.name + $str; $str.center(5); $str.zfill(4); str($cell); bin($int) + $str; str($big)
        format($int, '03b') + $str
    """,
    "cell": "($int, $int); divmod($int, 3); $cell[::-1]; tuple($point)",
    "point": "Point($int, $int); Point(*$cell); $point.shifted($int); $step.start",
    "step": "$step + $step; dataclasses.replace($step, length=$int)",
    "colour": "$colour.other; Colour($small)",
    "piece": """
        Piece($int, $piece); King($int, guard=$opt_piece); $piece.guard or $piece; $piece.fresh()
    """,
    "array": """
        $array + $array; $array * $small; $array - $array; $array[::-1]; $array.copy()
        $grid[$index]; $grid[:, $index]; $grid.diagonal().copy(); $grid.sum(axis=0)
        np.where($array > 0, $array, 1); $array.astype(np.int8); np.flip($array)
        np.array([$int, $int, $int]); np.roll($array, 1)
    """,
    "grid": """
        $grid.T; $grid.copy(); np.rot90($grid); np.fliplr($grid); $grid + $array; $grid[::-1]
        np.array([$array, $array, $array]); $grid * ($grid > $small); $grid.astype(int)
    """,
    "list_int": """
        $piece.chain(); ROWS[$index][:]; list(PRIMES[$slice]); $array.tolist()
        $grid[$grid > 1].tolist(); np.where($array)[0].tolist(); $grid.flatten().tolist()
        list($set_int)
    """,
    "list_list_int": "$grid.tolist(); np.argwhere($grid == $small).tolist(); copy.deepcopy(ROWS)",
    "list_cell": "list($set_cell)",
    "list_str": "$str.split(); $str.split(','); list($str)",
    "list_K": "sorted($iter_K); sorted($set_K); sorted($list_K, reverse=$bool); list($dict_K_U)",
    "list_T": """
        $list_T + $list_T; $list_T * $small; $list_T[$slice]; $list_T.copy(); list($iter_T)
        [*$iter_T, $T]; [$T' for ?U in $iter_U]; [$T' for ?U in $iter_U if $bool']
        [?T for ?list_T in $list_list_T for ?T in ?list_T]; sorted($iter_T, key=lambda ?T: $K')
    """,
    "tuple_T": """
        tuple($iter_T); $tuple_T + $tuple_T; $tuple_T[$slice]; $tuple_T * $small; (*$tuple_T, $T)
    """,
    "opt_T": "next($gen_T, None); pick($bool, $T); $dict_K_T.get($K); $T if $bool else None",
    "dict_K_T": """
        {$K': $T' for ?U in $iter_U}; dict($dict_K_T); $dict_K_T | $dict_K_T; $dict_K_T.copy()
        dict(zip($iter_K, $iter_T)); dict.fromkeys($iter_K, $T); {**$dict_K_T, $K: $T}
    """,
    "dict_K_int": "collections.Counter($iter_K); collections.defaultdict(int)",
    "set_K": """
        set($iter_K); {$K' for ?U in $iter_U}; $set_K | $set_K; $set_K & $set_K; $set_K - $set_K
        $set_K ^ $set_K; $set_K.union($iter_K); set(frozenset($set_K)); set($dict_K_U)
    """,
    "iter_int": "range($small); range($small, -2, -$small); itertools.accumulate($iter_int); $cell",
    "iter_str": "$str",
    "iter_T": """
        $list_T; $gen_T; $gen_T; $gen_T; $box_T; $deque_T; $dict_K_T.values(); reversed($tuple_T)
    """,
    "gen_pair_T": """
        enumerate($iter_T, $small); zip($iter_int, $iter_T); iter($dict_int_T.items())
        itertools.product(range(2), $iter_T); zip($iter_int, $iter_T, strict=True)
    """,
    "gen_tuple_T": """
        zip(*$list_list_T); itertools.combinations($list_T[:4], 2); itertools.pairwise($iter_T)
        itertools.permutations($list_T[:3])
    """,
    "gen_T": """
        ($T' for ?U in $iter_U); (?T for ?T in $iter_T if $bool'); map(lambda ?U: $T', $iter_U)
        map($fn_T, $iter_int); filter(lambda ?T: $bool', $iter_T); filter(None, $iter_T)
        iter($iter_T); reversed($list_T); itertools.chain($iter_T, $iter_T)
        itertools.islice($iter_T, $small); itertools.islice(itertools.cycle($iter_T), 4)
        itertools.takewhile(lambda ?T: $bool', $iter_T); itertools.chain.from_iterable($list_list_T)
        itertools.repeat($T, $small)
    """,
    "fn_T": "lambda ?int, ?U=$U: $T'; $list_T.__getitem__; functools.partial(sunk, $T)",
}

SLICES = ":; 1:; :-1; ::-1; ::2; $small:; :$small; $int:$int; $int::-1; $small:$int:2; $int:$int:-2"

STATEMENTS = """
    @T = $T; @T = $T; @T = $T; @T, @U = $T, $U; @T = @T = $T; @T, @T = @T, @T; @int, @T = $pair_T
    @T, *_ = $iter_T; @T, @T = $iter_T; @int, @int = $cell; log.append($int); log.append($bool)
    @int += $int; @int ^= $int; @num -= $num; @big |= $big; @str += $str; @tuple_T += ($T,)
    @list_T.append($T); @list_T.append($T); @list_T += $list_T; @list_T.extend($tuple_T)
    @list_T.insert($int, $T); @list_T.pop($index); @list_T.remove($T); @list_T.reverse()
    @list_T.clear(); @list_T[$index] = $T; @list_T[$slice] = $iter_T; del @list_T[$index]
    del @list_T[$slice]; @list_K.sort(); @list_T *= $small; @box_T.value = $T
    @piece.moved += 1; @piece.double = $int; @piece.guard = $opt_piece; @piece.worth = $int
    @dict_K_T[$K] = $T; @dict_K_T[$K] = $T; del @dict_K_T[$K]; @dict_K_T.update($dict_K_T)
    @dict_K_T.popitem(); @dict_K_T.clear(); @set_K.add($K); @set_K.discard($K); @set_K.remove($K)
    @set_K |= $set_K; @set_K -= $set_K; @deque_T.append($T); @deque_T.appendleft($T); @deque_T.pop()
    @deque_T.rotate($int); @array[$index] = $int; @array += $array; @grid[$index, $index] = $small
    @grid[$index] = $array; @grid[@grid > 2] = $small; @grid[:, $index] += 1; assert $bool or m
"""

COMPOUNDS = [
    *["if $bool:\n ...", "if $U:\n ...\nelse:\n ...", "if $bool:\n raise Illegal"],
    *["if (?opt_T := $opt_T) is not None:\n ...", "if isinstance(?any := $any, int):\n ..."],
    *["for ?T in $iter_T:\n LOOP", "for ?int, ?T in $iter_pair_T:\n LOOP\nelse:\n log.append(#)"],
    *["for ?int in range($small):\n LOOP", "while $bool:\n LOOP"],
    "try:\n ...\nexcept (LookupError, ValueError):\n ...",
    "try:\n ...\nexcept ArithmeticError:\n ...\n raise\nelse:\n ...",
    "try:\n ...\nfinally:\n log.append(#)",
    "try:\n ...\nexcept Illegal as error:\n raise KeyError from error\nfinally:\n ...",
    "with Guard(log, $bool) as ?int:\n ...",
    "match $list_T:\n case [?T]:\n  ...\n case [_, *_, ?T] if $bool':\n  ...",
    "match $any:\n case Point(?int, 0) | int(?int):\n  ...\n "
    "case None | 'x' | Colour.WHITE | (0, _):\n  log.append(#)",
]

DEFINITIONS = {
    "fn_T": "def NAME(?int):\n SHARED\n ...\n return $T'",
    "gen_T": "def NAME():\n SHARED\n for ?U in $list_U[:3]:\n  yield $T'\n  ...\n"
    " yield from $iter_T\nNAME = NAME()",
}

CHANGES = {
    "int": "V += n; V = (3 * V + n) % 300; V -= 100 * n * m",
    "big": "V ^= 1 << 55 + 5 * n + m; V += n << 62",
    "bool": "V ^= n > 0",
    "float": "V += n / 4",
    "num": "V += (1, 0.5, False)[n]",
    "any": "V = (V, m, [m] * m)[n]; V = (None, V, ('x',) * m)[n]",
    "str": "V += 'xo♞'[n]; V = V[1:] + str(n) * m",
    "cell": "V = V[1], V[0] + n",
    "point": "V = V.shifted(n)",
    "step": "V += Step(Point(0), n)",
    "colour": "V = V.other if n else V",
    "piece": "V.moved += n; V = King(n, V); V.guard = (None, V, Piece(m))[n]",
    "array": "V[n] += 1; V = V[::-1] + n",
    "grid": "V[n, m % 3] += 1; V = V.T + np.arange(3) * n",
    "list_T": "V.insert(n, ($T, $T, $T)[n]); V = V[n % 2 :] + [$T] * n; INTO V[n % len(V)]",
    "deque_T": "V.extendleft([$T, $T][:n]); INTO V[n % len(V)]",
    "tuple_T": "V = V[n % 2 :] + ($T,) * n",
    "pair_T": "V = V[0] + n, V[1]",
    "opt_T": "V = (V, $T, None)[(n + m) % 3]",
    "box_T": "INTO V.value",
    "dict_K_T": """
        V[($K, $K, $K)[n]] = ($T, $T)[m % 2]; V.setdefault($K, $T) if n else V.popitem()
        INTO V[list(V)[n % len(V)]]
    """,
    "set_K": "V ^= {($K, $K, $K)[n]}; V.update([$K, $K][:n])",
}
"""What a move n does to a field V, so that a game's states differ. `INTO` changes an item."""

DIGESTS = {
    **dict.fromkeys(["int", "big", "bool"], "V % 1009"),
    **dict.fromkeys(["float", "num"], "int(4 * V) if abs(V) < 1e9 else 1"),
    **dict.fromkeys(["cell", "point"], "V[0] * 5 + V[1]"),
    **dict.fromkeys(
        ["list_T", "tuple_T", "deque_T"], "sum(I * (1 + {T}) for I, X in enumerate(V, 1))"
    ),
    "any": "V if isinstance(V, int) else len(V) if isinstance(V, (list, tuple)) else V is None",
    "str": "sum(I * ord(X) for I, X in enumerate(V, 1))",
    "step": "V.length + 3 * V.start.row",
    "colour": "V.value",
    "piece": "sum(V.chain())",
    "array": "sum(I * X for I, X in enumerate(V.tolist(), 1))",
    "grid": "sum(I * X for I, X in enumerate(V.flatten().tolist(), 1))",
    "pair_T": "V[0] + sum({T} for X in V[1:])",
    "opt_T": "sum(1 + {T} for X in [V] if X is not None)",
    "box_T": "sum({T} for X in [V.value])",
    "dict_K_T": "sum(I * {K} for I, X in enumerate(V, 1)) + sum({T} for X in V.values())",
    "set_int": "sum(I * (X % 1009) for I, X in enumerate(V, 1))",
    "set_cell": "sum(I * (X[0] * 5 + X[1]) for I, X in enumerate(V, 1))",
    "set_K": "sum(1 + {K} for X in V)",
}
"""An int that depends on most of a value V. `{T}` is the same for its item X."""
