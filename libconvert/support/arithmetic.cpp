#include "libconvert/support/arithmetic.h"

#include "profconv/error.h"

namespace profconv {

void throw_weight_overflow() {
  throw Error(ErrorKind::bad_input, "",
              "its weights are too large: their sum overflows 64 bits; check the file for damage");
}

}  // namespace profconv
