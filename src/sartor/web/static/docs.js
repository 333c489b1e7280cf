// The validator is a service elsewhere, so it is turned off.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "#docs", validatorUrl: null });
