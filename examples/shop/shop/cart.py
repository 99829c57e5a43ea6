from shop.log import log


def total(prices: list[int]) -> int:
    log.debug("adding up %d prices", len(prices))
    return sum(prices)
