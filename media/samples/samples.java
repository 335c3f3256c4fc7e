/* Methods that searches and audits try names and statements out on. They are never compiled. */
class Samples {
    private String name;
    private List<String> items;
    private int count;

    /** Copies one file to another. */
    void copyFile(File source, File target) throws IOException {
        FileChannel in = new FileInputStream(source).getChannel();
        FileChannel out = new FileOutputStream(target).getChannel();
        in.transferTo(0, in.size(), out);
        in.close();
        out.close();
    }

    /** Returns the digest of a password. */
    String digest(String password) throws Exception {
        MessageDigest md = MessageDigest.getInstance("MD5");
        md.update(password.getBytes("UTF-8"));
        StringBuilder hex = new StringBuilder();
        for (byte b : md.digest()) {
            hex.append(Integer.toHexString(b & 0xff));
        }
        return hex.toString();
    }

    /** Reads the page at an address. */
    String fetch(String address) throws IOException {
        URL url = new URL(address);
        BufferedReader reader = new BufferedReader(new InputStreamReader(url.openStream()));
        String page = "";
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            page += line;
        }
        return page;
    }

    /** Deletes a row from the database. */
    void deleteRow(Connection connection, int id) throws SQLException {
        PreparedStatement statement = connection.prepareStatement("DELETE FROM users WHERE id = ?");
        try {
            statement.setInt(1, id);
            statement.executeUpdate();
            connection.commit();
        } catch (SQLException e) {
            connection.rollback();
        }
    }

    /** Sorts the values in place. */
    void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
                int swap = values[j];
                values[j] = values[j - 1];
                values[j - 1] = swap;
            }
        }
    }

    /** Writes all of a stream to another. */
    void pipe(InputStream input, OutputStream output) throws IOException {
        byte[] buffer = new byte[4096];
        int length;
        while ((length = input.read(buffer)) > 0) {
            output.write(buffer, 0, length);
        }
        output.flush();
    }

    /** Sets the name. */
    void setName(String value) {
        String trimmed = value.trim();
        this.name = trimmed;
    }

    /** Checks whether the list holds an item. */
    boolean contains(String wanted) {
        for (String item : items) {
            if (item.equals(wanted)) {
                return true;
            }
        }
        return false;
    }

    /** Adds a file to an archive. */
    void addToArchive(ZipOutputStream zip, File file) throws IOException {
        ZipEntry entry = new ZipEntry(file.getName());
        zip.putNextEntry(entry);
        IOUtils.copy(new FileInputStream(file), zip);
        zip.closeEntry();
    }

    /** Loads the settings from a resource. */
    Properties loadSettings(String resource) throws IOException {
        Properties settings = new Properties();
        InputStream stream = getClass().getResource(resource).openStream();
        settings.load(stream);
        return settings;
    }

    /** Logs in to a server. */
    boolean login(String host, String user, String secret) throws IOException {
        FTPClient client = new FTPClient();
        client.connect(host);
        return client.login(user, secret);
    }

    /** Returns the mean of the numbers. */
    double mean(double[] numbers) {
        double sum = 0;
        for (double number : numbers) {
            sum += number;
        }
        return sum / numbers.length;
    }
}
