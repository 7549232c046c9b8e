#include "sim/core/locate.h"

/* Returns the pieces that the line, which may be null, does not hold. */
static Pieces take_hits(const CacheLine *line, Pieces wanted, Place place, Cycle now,
                        Whereabouts *found) {
    Pieces hits = line ? wanted & line->valid : 0;
    found->at[place] |= hits;
    if (hits && line_ready(line, hits, now) > now)
        found->arriving |= hits & line->filling;
    return wanted & (Pieces)~hits;
}

static Place place_of_write(const L2 *l2, Place home) {
    if (l2->writes_back)
        return home;
    return l2->behind.has_cache ? PLACE_L3 : PLACE_DRAM;
}

static void locate_in_l2(const L2 *l2, unsigned partition, const LineRequest *request, Cycle now,
                         Whereabouts *found) {
    uint64_t address = request->address;
    const Partition *near = &l2->partitions[partition],
                    *home = &l2->partitions[l2_server_number(l2, partition, request)];
    Place home_place = near == home || !l2->has_homes ? PLACE_L2 : PLACE_FAR_L2;
    if (request->kind == REQUEST_WRITE) {
        found->at[place_of_write(l2, home_place)] |= request->pieces;
        return;
    }
    Pieces left = whole_sectors(request->pieces, l2->gpu->l2.sector_bytes);
    if (near != home && request->kind == REQUEST_READ)
        left = take_hits(cache_peek(&near->cache, address), left, PLACE_L2, now, found);
    const CacheLine *line = cache_peek(&home->cache, address);
    if (line && ((left & ~line->valid) || !l2_fetches_again(l2, line, left, now)))
        left = take_hits(line, left, home_place, now, found);
    if (l2->behind.has_cache)
        left = take_hits(cache_peek(&l2->behind.cache, address), left, PLACE_L3, now, found);
    found->at[PLACE_DRAM] |= left;
}

void locate_request(const GroupCaches *groups, unsigned sm, unsigned partition,
                    const LineRequest *request, Cycle now, Whereabouts *found) {
    LineRequest rest = *request;
    if (groups->count && request->kind == REQUEST_READ) {
        const CacheLine *line = cache_peek(&group_cache_of(groups, sm)->cache, rest.address);
        if (line && !l2_fetches_again(groups->l2, line, rest.pieces, now))
            rest.pieces = take_hits(line, rest.pieces, PLACE_GROUP_CACHE, now, found);
    }
    /* An L2 with larger sectors also reads pieces that this request did not ask for. */
    Whereabouts below = {0};
    locate_in_l2(groups->l2, partition, &rest, now, &below);
    for (Place place = PLACE_L2; place < PLACE_COUNT; place++)
        found->at[place] |= below.at[place] & rest.pieces;
    found->arriving |= below.arriving & rest.pieces;
}
