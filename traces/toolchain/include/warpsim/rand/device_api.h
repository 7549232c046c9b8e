/* The device API, once for each spelling. WR(name) puts the library's prefix before a name. */

#include "states.h"

#define WR_STATE(Name, Engine)                                                                     \
    typedef struct WR(State##Name) : __warpsim::RandomState<__warpsim::Engine> {                   \
    } WR(State##Name##_t);

WR_STATE(XORWOW, Xorwow)
WR_STATE(Philox4_32_10, Philox)
WR_STATE(MRG32k3a, Mrg)
typedef WR(StateXORWOW) WR(State), WR(State_t);

/* clang-format off */
#define WR_ANY(Result, name, parameters, ...)                                                      \
    template <class Engine> WARPSIM_ON_BOTH(Result, name, parameters, __VA_ARGS__)
#define WR_ANY_STATE __warpsim::RandomState<Engine> *state
#define WR_PHILOX WR(StatePhilox4_32_10) *state

WR_ANY(void, WR(_init),
       (unsigned long long seed, unsigned long long subsequence, unsigned long long offset, WR_ANY_STATE),
       state->start(seed, subsequence, offset))
WR_ANY(unsigned, WR(), (WR_ANY_STATE), state->bits())
WR_ANY(float, WR(_uniform), (WR_ANY_STATE), state->uniform())
WR_ANY(double, WR(_uniform_double), (WR_ANY_STATE), state->uniform_double())
WR_ANY(float, WR(_normal), (WR_ANY_STATE), state->normal())
WR_ANY(double, WR(_normal_double), (WR_ANY_STATE), state->double_normal())
WR_ANY(float2, WR(_normal2), (WR_ANY_STATE), state->two_normals())
WR_ANY(double2, WR(_normal2_double), (WR_ANY_STATE), state->two_double_normals())
WR_ANY(unsigned, WR(_poisson), (WR_ANY_STATE, double mean), __warpsim::poisson(state, mean))

WARPSIM_ON_BOTH(uint4, WR(4), (WR_PHILOX), warpsim_philox_next_four(state))
WARPSIM_ON_BOTH(float4, WR(_uniform4), (WR_PHILOX), state->four_uniforms())
WARPSIM_ON_BOTH(float4, WR(_normal4), (WR_PHILOX), __warpsim::four_normals(state->four_uniforms()))
WARPSIM_ON_BOTH(double2, WR(_uniform2_double), (WR_PHILOX), state->two_fine_uniforms())
WARPSIM_ON_BOTH(double4, WR(_uniform4_double), (WR_PHILOX),
                __warpsim::TwoPairs{state->two_fine_uniforms(), state->two_fine_uniforms()})
WARPSIM_ON_BOTH(double4, WR(_normal4_double), (WR_PHILOX),
                __warpsim::TwoPairs{state->two_double_normals(), state->two_double_normals()})

#define WR_LOG_NORMAL(Result, Real, form)                                                          \
    template <class State>                                                                         \
    WARPSIM_ON_BOTH(Result, WR(_log_normal##form), (State *state, Real mean, Real deviation),      \
                    __warpsim::log_normals(WR(_normal##form)(state), mean, deviation))

WR_LOG_NORMAL(float, float, )
WR_LOG_NORMAL(float2, float, 2)
WR_LOG_NORMAL(float4, float, 4)
WR_LOG_NORMAL(double, double, _double)
WR_LOG_NORMAL(double2, double, 2_double)
WR_LOG_NORMAL(double4, double, 4_double)
/* clang-format on */

#undef WR
