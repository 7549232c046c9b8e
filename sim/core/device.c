#include "sim/core/device.h"

Device *device_new(const Gpu *gpu) {
    Device *device = g_new0(Device, 1);
    device->gpu = *gpu;
    device->arena.is_sparse = true;
    device->tlbs = ARENA_NEW(&device->arena, Cache, gpu->sm.count);
    device->shared_tlbs = ARENA_NEW(&device->arena, SharedTlb, gpu_dies(gpu));
    l2_init(&device->l2, &device->gpu, &device->counters, &device->arena);
    return device;
}

void device_free(Device *device) {
    arena_destroy(&device->arena);
    g_free(device);
}

Cache *device_tlb(Device *device, unsigned sm) {
    uint64_t page_bytes = (uint64_t)device->gpu.tlb.page_kib * 1024;
    unsigned entries = device->gpu.tlb.entries;
    if (!device->tlbs[sm].lines)
        cache_init(&device->tlbs[sm],
                   (CacheShape){entries * page_bytes, page_bytes, entries, 1, .is_plain = false},
                   &device->arena);
    return &device->tlbs[sm];
}

SharedTlb *device_shared_tlb(Device *device, unsigned partition) {
    SharedTlb *tlb = &device->shared_tlbs[partition % gpu_dies(&device->gpu)];
    if (!tlb->pages.lines)
        shared_tlb_init(tlb, &device->gpu, &device->arena);
    return tlb;
}

void device_note_upload(Device *device, uint64_t address, uint64_t bytes) {
    device->uploads[device->upload_count++ % MOST_KEPT_UPLOADS] = (struct Upload){address, bytes};
}

static uint64_t room_for_uploads(const Gpu *gpu) {
    unsigned l2_kib = gpu->l2.flush_between_kernels || gpu->l2.per_die ? 0 : gpu->l2.size_kib;
    return UINT64_C(1024) * (gpu->l3.size_kib ? gpu->l3.size_kib : l2_kib);
}

void device_land_uploads(Device *device) {
    unsigned count = device->upload_count, first = count - MIN(count, MOST_KEPT_UPLOADS);
    uint64_t later_bytes = 0, room = room_for_uploads(&device->gpu);
    for (unsigned i = first; i < count; i++)
        later_bytes += device->uploads[i % MOST_KEPT_UPLOADS].bytes;
    unsigned line_bytes = device->l2.line_bytes;
    Counters unseen = {0};
    for (unsigned i = first; i < count && room; i++) {
        struct Upload upload = device->uploads[i % MOST_KEPT_UPLOADS];
        uint64_t evicted = later_bytes - MIN(later_bytes, room);
        later_bytes -= upload.bytes;
        for (uint64_t at = (upload.address + evicted) / line_bytes * line_bytes;
             at < upload.address + upload.bytes; at += line_bytes) {
            Pieces line =
                whole_sectors((Pieces)(1U << (at % SPAN_BYTES / PIECE_BYTES)), line_bytes);
            l2_warm(&device->l2, 0, &(LineRequest){at, REQUEST_READ, .pieces = line},
                    (Warming){device->now, AT_ONCE, .is_from_afar = true, &unseen});
        }
    }
    device->upload_count = 0;
}

void device_rewind(Device *device, Cycle now, unsigned sms) {
    device->now = now;
    for (unsigned sm = 0; sm < sms; sm++)
        device->tlbs[sm] = (Cache){0};
}
