// Simplified Chinese (model-translated) for what was read and passed over, and the results of tests.
export default {};
