#include "transformers/transform.h"

namespace ddfconv {

sql::Query Transform(const Opaque& /*node*/, const ColumnList& wanted, Scope& scope) {
  return {SelectFrom(scope.MissingTable(wanted), wanted)};
}

}  // namespace ddfconv
