#pragma once

#include <string_view>

#include "model/rules/builder.hpp"

/// One reader per format. Lines of the text end in a line feed alone.
namespace tway::model {

void read_pict(ModelBuilder& builder, std::string_view text);
void read_acts(ModelBuilder& builder, std::string_view text);
void read_acts_xml(ModelBuilder& builder, std::string_view text);
void read_ctwedge(ModelBuilder& builder, std::string_view text);
void read_dimacs(ModelBuilder& builder, std::string_view text);
void read_shape(ModelBuilder& builder, std::string_view text);
void read_yaml(ModelBuilder& builder, std::string_view text);
void read_columns(ModelBuilder& builder, std::string_view text);
void read_featureide(ModelBuilder& builder, std::string_view text);
void read_uvl(ModelBuilder& builder, std::string_view text);

/// Tells the format from the text and the file's name. Throws InputError, and says what the text
/// looks like, if that is a table or a kind of file that no reader takes. A table that PICT would
/// take gets a warning instead.
ModelFormat detect_format(std::string_view text, std::string_view source,
                          const ModelOptions& options, const Context& context);

/// The constraints of a PICT model, alone.
void read_pict_rules(ModelBuilder& builder, std::string_view text);

class Translator;
/// One constraint of an ACTS model, as text and XML both write it.
void read_acts_rule(ModelBuilder& builder, Translator& translator, std::string_view text,
                    std::size_t line);

/// parse_model, with a say in how the constraints are answered.
Model parse_model_with(Method method, std::string_view text, std::string_view source,
                       const ModelOptions& options, const Context& context);

}  // namespace tway::model
