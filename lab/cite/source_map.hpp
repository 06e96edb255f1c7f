#pragma once

namespace fjlab {

// The JSON that source_map.py wrote when this program was built.
const char* sourceMapText();

}  // namespace fjlab
