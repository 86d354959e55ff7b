// How Java classes read.
#pragma once

#include <string>
#include <string_view>

namespace profconv {

// `java/util/Map$Entry` gives `java.util.Map$Entry`, and `[[I` gives `int[][]`.
std::string source_class_name(std::string_view internal_name);

// Takes out what the JVM makes up anew in each run for a lambda or another hidden class:
// `Shop$$Lambda$88+0x7f83b4007a08/927327686.run` gives `Shop$$Lambda.run`. Works on a class's
// name and on a whole frame's.
std::string without_run_marks(std::string_view name);

// `java.util.Map$Entry` gives `Map$Entry`.
std::string_view without_package(std::string_view class_name);

// The same for a whole frame's name, if it looks like Java's: `java.util.HashMap.get`.
std::string_view without_leading_package(std::string_view name);

}  // namespace profconv
