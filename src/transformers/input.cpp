#include "transformers/transform.h"

namespace ddfconv {

sql::Query Transform(const Input& node, const ColumnList& wanted, Scope& scope) {
  return {SelectFrom(scope.SourceOf(node), wanted)};
}

}  // namespace ddfconv
