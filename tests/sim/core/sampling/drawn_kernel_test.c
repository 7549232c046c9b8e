/* The kernels by which `make bench` judges sampling. */
#include "tests/support/drawn_kernel.h"
#include "tests/support/files.h"
#include "tests/support/simulate.h"

TestSuite(drawn_kernels, .fini = remove_scratch);

Test(drawn_kernels, have_every_trait_in_both_languages) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t seed = 1; seed <= 100; seed++) {
        g_auto(DrawnKernel) kernel = draw_kernel(seed, 1e6, scratch_folder(), NULL);
        cr_assert(kernel.path);
        g_auto(GStrv) traits = g_strsplit(kernel.traits, " ", -1);
        for (char **trait = traits; *trait; trait++)
            g_hash_table_add(seen, g_strconcat(*trait, strrchr(kernel.path, '.'), NULL));
    }
    EXPECT_EQ(g_hash_table_size(seen), 2 * DRAWN_TRAITS);
}

Test(drawn_kernels, run_and_are_about_as_long_as_asked) {
    const double asked = 2e5;
    for (uint32_t seed = 1; seed <= 8; seed++) {
        g_auto(DrawnKernel) kernel = draw_kernel(seed, asked, scratch_folder(), NULL);
        cr_assert(kernel.path);
        now_checking("seed %u: %s on %s", seed, kernel.traits, kernel.gpu);
        GpuConfig config = gpu_named(kernel.gpu, "");
        double ran = (double)run_workload(&config, kernel.path, "").counters.warp_instructions;
        cr_expect(ran > asked / 8 && ran < asked * 8, "seed %u ran %g", seed, ran);
    }
}
