import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;

/** One line of the protocol: named values, encoded like a URL's query. */
final class Fields {
  private static final String AMOUNT = "amount.";

  private final Map<String, String> values = new LinkedHashMap<>();

  static Fields decode(String line) throws UnsupportedEncodingException {
    Fields fields = new Fields();
    for (String pair : line.split("&")) {
      String[] parts = pair.split("=", 2);
      fields.with(URLDecoder.decode(parts[0], "UTF-8"), URLDecoder.decode(parts[1], "UTF-8"));
    }
    return fields;
  }

  String encode() throws UnsupportedEncodingException {
    StringJoiner line = new StringJoiner("&");
    for (Map.Entry<String, String> field : values.entrySet()) {
      line.add(URLEncoder.encode(field.getKey(), "UTF-8") + "=" + URLEncoder.encode(field.getValue(), "UTF-8"));
    }
    return line.toString();
  }

  Fields with(String name, Object value) {
    values.put(name, String.valueOf(value));
    return this;
  }

  Fields withAmounts(Resource resource) {
    for (ResourceInformation amount : resource.getResources()) {
      with(AMOUNT + amount.getName(), amount.getValue());
    }
    return this;
  }

  String text(String name) {
    return values.getOrDefault(name, "");
  }

  boolean flag(String name) {
    return Boolean.parseBoolean(text(name));
  }

  long number(String name) {
    return Long.parseLong(text(name));
  }

  Resource amounts() {
    Resource resource = Resource.newInstance(0, 0);
    for (String name : values.keySet()) {
      if (name.startsWith(AMOUNT)) {
        resource.setResourceValue(name.substring(AMOUNT.length()), number(name));
      }
    }
    return resource;
  }
}
