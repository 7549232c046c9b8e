/* The host API, once for each spelling. WR(name) puts the library's prefix before a name, and
 * WR_UPPER(name) the same in capitals. */

/* NOLINTBEGIN(readability-named-parameter): a program's macros could have the names. */
/* clang-format off */
typedef enum WR(Status) {
    WR_UPPER(STATUS_SUCCESS) = 0, WR_UPPER(STATUS_VERSION_MISMATCH) = 100,
    WR_UPPER(STATUS_NOT_INITIALIZED), WR_UPPER(STATUS_ALLOCATION_FAILED),
    WR_UPPER(STATUS_TYPE_ERROR), WR_UPPER(STATUS_OUT_OF_RANGE), WR_UPPER(STATUS_LENGTH_NOT_MULTIPLE),
    WR_UPPER(STATUS_DOUBLE_PRECISION_REQUIRED), WR_UPPER(STATUS_LAUNCH_FAILURE) = 201,
    WR_UPPER(STATUS_PREEXISTING_FAILURE), WR_UPPER(STATUS_INITIALIZATION_FAILED),
    WR_UPPER(STATUS_ARCH_MISMATCH), WR_UPPER(STATUS_INTERNAL_ERROR) = 999 WR_OWN_STATUSES
} WR(Status_t), WR(Error_t);

typedef enum WR(Ordering) {
    WR_UPPER(ORDERING_PSEUDO_BEST) = 100, WR_UPPER(ORDERING_PSEUDO_DEFAULT),
    WR_UPPER(ORDERING_PSEUDO_SEEDED), WR_UPPER(ORDERING_PSEUDO_LEGACY),
    WR_UPPER(ORDERING_PSEUDO_DYNAMIC), WR_UPPER(ORDERING_QUASI_DEFAULT) = 201
} WR(Ordering_t);
/* clang-format on */

typedef struct WarpsimGenerator *WR(Generator_t);

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
WR(Status_t) WR(CreateGenerator)(WR(Generator_t) *, WR(RngType_t));
WR(Status_t) WR(CreateGeneratorHost)(WR(Generator_t) *, WR(RngType_t));
WR(Status_t) WR(DestroyGenerator)(WR(Generator_t));
WR(Status_t) WR(GetVersion)(int *);
WR(Status_t) WR(SetStream)(WR(Generator_t), cudaStream_t);
WR(Status_t) WR(SetPseudoRandomGeneratorSeed)(WR(Generator_t), unsigned long long);
WR(Status_t) WR(SetGeneratorOffset)(WR(Generator_t), unsigned long long);
WR(Status_t) WR(SetGeneratorOrdering)(WR(Generator_t), WR(Ordering_t));
WR(Status_t) WR(SetQuasiRandomGeneratorDimensions)(WR(Generator_t), unsigned);
WR(Status_t) WR(GenerateSeeds)(WR(Generator_t));
WR(Status_t) WR(Generate)(WR(Generator_t), unsigned *, size_t);
WR(Status_t) WR(GenerateLongLong)(WR(Generator_t), unsigned long long *, size_t);
WR(Status_t) WR(GenerateUniform)(WR(Generator_t), float *, size_t);
WR(Status_t) WR(GenerateUniformDouble)(WR(Generator_t), double *, size_t);
WR(Status_t) WR(GenerateNormal)(WR(Generator_t), float *, size_t, float, float);
WR(Status_t) WR(GenerateNormalDouble)(WR(Generator_t), double *, size_t, double, double);
WR(Status_t) WR(GenerateLogNormal)(WR(Generator_t), float *, size_t, float, float);
WR(Status_t) WR(GenerateLogNormalDouble)(WR(Generator_t), double *, size_t, double, double);
/* clang-format on */
/* NOLINTEND(readability-named-parameter) */

#ifdef __cplusplus
}
#endif

#undef WR
#undef WR_UPPER
#undef WR_OWN_STATUSES
