#pragma once

#include <string_view>

#include "model/draft.hpp"

/// One reader per format. Lines of the text end in a line feed alone.
namespace tway::model {

void read_pict(Draft& draft, std::string_view text);
void read_acts(Draft& draft, std::string_view text);
void read_acts_xml(Draft& draft, std::string_view text);
void read_ctwedge(Draft& draft, std::string_view text);
void read_dimacs(Draft& draft, std::string_view text);
void read_shape(Draft& draft, std::string_view text);

class Translator;
/// One constraint of an ACTS model, as text and XML both write it.
void read_acts_rule(Draft& draft, Translator& translator, std::string_view text, std::size_t line);

/// parse_model, with a say in how the constraints are answered.
Model parse_model_with(Method method, std::string_view text, std::string_view source,
                       const ModelOptions& options, const Context& context);

}  // namespace tway::model
