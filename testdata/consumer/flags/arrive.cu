#include <string_view>

constexpr int kList[] = {LIST};
static_assert(sizeof(kList) == 3 * sizeof(int));
static_assert(std::string_view(TEXT) == "a b, \"c\" $HOME `id` \\ ;");
static_assert(std::string_view(FROM_FILE) == "x y");
static_assert(__cplusplus >= 202002L && BACK == 2 && FOR_HOST && char(-1) > 0 && sizeof(Forced) == 1);

#if defined(GONE) || defined(__GXX_RTTI)
#error A flag was lost.
#endif
#if !defined(__CUDA_ARCH__) && !(defined(__OPTIMIZE_SIZE__) && defined(__AVX__))
#error A host flag was lost.
#endif

template <typename T>
  requires(sizeof(T) == 4)
__global__ void Store(T* out) {
  *out = [] __device__() { return BACK; }();
}

int main() { Store<int><<<1, 1>>>(nullptr); }
