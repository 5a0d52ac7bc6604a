from outply.core.lru import LruCache


def test_the_entry_used_longest_ago_goes_and_the_first_value_stays():
    cache = LruCache(2)
    cache.setdefault("a", 1)
    cache.setdefault("b", 2)
    assert (cache.get("a"), cache.setdefault("a", 9)) == (1, 1)
    cache.setdefault("c", 3)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]
    cache.discard("a")
    assert cache.get("a") is None
